pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libisal libturbojpeg libxxhash)
find_library(YUV_LIBRARY yuv REQUIRED)

backseat_library(capture_pixel_loops
  SOURCES change/fingerprint.cc image/pixels.cc live/tile_ages.cc undrawn.cc
  HOT change/fingerprint.cc image/pixels.cc live/tile_ages.cc undrawn.cc)

backseat_library(capture_core
  SOURCES
    capturer.cc displays.cc frame.cc last_look.cc masked_frames.cc surveyor.cc whole_screen_frames.cc
    change/caret.cc change/change_feed.cc change/change_list.cc change/comparison.cc
    change/effect_judge.cc change/grey_picture.cc change/motion_history.cc change/motion_sampler.cc
    change/new_marks.cc change/reference.cc change/snapshots.cc change/spot.cc change/spot_look.cc
    change/spots.cc change/animations.cc change/caret_trail.cc change/fill_kinds.cc change/glyphs.cc
    change/layer_facts.cc change/passing_content.cc
    image/jpeg_encoder.cc image/marks.cc image/png_encoder.cc image/render.cc image/scaler.cc
    live/live_view.cc live/rendition.cc live/streamer.cc
  DEPS capture_pixel_loops common_rpc common_model PkgConfig::CODECS ${YUV_LIBRARY})

add_subdirectory(streams)
add_subdirectory(${BACKSEAT_PLATFORM})

backseat_program(backseat-capture
  SOURCES main.cc
  DEPS capture_core capture_platform common_rpc)

backseat_test(capture_test
  SOURCES
    capturer_test.cc last_look_test.cc change/change_list_test.cc change/comparison_test.cc
    change/effect_judge_test.cc change/snapshots_test.cc
    image/render_test.cc live/streamer_test.cc undrawn_test.cc
  DEPS capture_core)
