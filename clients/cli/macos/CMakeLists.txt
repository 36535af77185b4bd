target_sources(cli PRIVATE examine_desktop.mm private_desktop.mm process.cc sandbox.cc)
