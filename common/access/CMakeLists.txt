pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)

backseat_library(common_app_filter SOURCES app_filter.cc secret_keepers.cc DEPS common)

backseat_library(common_access
  SOURCES certificates.cc credential_list.cc policy.cc rights.cc toml_table.cc
  DEPS common_app_filter)
target_link_libraries(common_access PRIVATE PkgConfig::TOML)
set_target_properties(common_access PROPERTIES UNITY_BUILD ON)
