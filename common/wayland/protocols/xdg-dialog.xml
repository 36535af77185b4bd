<?xml version="1.0" encoding="UTF-8"?>
<!-- The shapes of the messages by which newer toolkits call a dialog modal. Debian 12's
     wayland-protocols is older than they are. -->
<protocol name="xdg_dialog">
  <interface name="xdg_wm_dialog_v1" version="1">
    <request name="destroy" type="destructor"/>
    <request name="get_xdg_dialog">
      <arg name="id" type="new_id" interface="xdg_dialog_v1"/>
      <arg name="window" type="object" interface="xdg_toplevel"/>
    </request>
  </interface>
  <interface name="xdg_dialog_v1" version="1">
    <request name="destroy" type="destructor"/>
    <request name="set_modal"/>
    <request name="unset_modal"/>
  </interface>
</protocol>
