<?xml version="1.0" encoding="UTF-8"?>
<!-- The shapes of GTK's own messages, for which no package has a file. GTK says through them which
     of its dialogs are modal. -->
<protocol name="gtk_shell">
  <interface name="gtk_shell1" version="4">
    <request name="get_gtk_surface">
      <arg name="id" type="new_id" interface="gtk_surface1"/>
      <arg name="surface" type="object" interface="wl_surface"/>
    </request>
    <request name="set_startup_id"><arg name="id" type="string" allow-null="true"/></request>
    <request name="system_bell">
      <arg name="surface" type="object" interface="gtk_surface1" allow-null="true"/>
    </request>
    <event name="capabilities"><arg name="flags" type="uint"/></event>
    <request name="notify_launch" since="3"><arg name="id" type="string"/></request>
  </interface>
  <interface name="gtk_surface1" version="4">
    <request name="set_dbus_properties">
      <arg name="app_id" type="string" allow-null="true"/>
      <arg name="menu" type="string" allow-null="true"/>
      <arg name="menu_bar" type="string" allow-null="true"/>
      <arg name="window" type="string" allow-null="true"/>
      <arg name="app" type="string" allow-null="true"/>
      <arg name="bus_name" type="string" allow-null="true"/>
    </request>
    <request name="set_modal"/>
    <request name="unset_modal"/>
    <request name="present"><arg name="time" type="uint"/></request>
    <event name="configure"><arg name="states" type="array"/></event>
    <event name="configure_edges" since="2"><arg name="edges" type="array"/></event>
    <request name="request_focus" since="3"><arg name="id" type="string" allow-null="true"/></request>
    <request name="release" type="destructor" since="4"/>
  </interface>
</protocol>
