target_sources(backseat_mirror PRIVATE appkit_canvas.mm appkit_screen.mm tile_panel.mm)
target_link_libraries(backseat_mirror PRIVATE common_macos)
