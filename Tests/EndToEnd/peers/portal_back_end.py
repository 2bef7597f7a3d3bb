"""A ScreenCast back end for xdg-desktop-portal that shares Mutter's monitor.

GNOME's own does the same, after a dialog that a test cannot answer. It needs the system's Python, for PyGObject.
"""

from pathlib import Path

from gi.repository import Gio, GLib

NAME = "org.freedesktop.impl.portal.desktop.test"
MUTTER = "org.gnome.Mutter.ScreenCast"
# While this file exists, the user never chooses.
DIALOG = Path(GLib.get_user_runtime_dir(), "dialog")


def method(name, inputs):
    arguments = "".join(f'<arg type="{kind}"/>' for kind in inputs.split())
    results = '<arg type="u" direction="out"/><arg type="a{sv}" direction="out"/>'
    return f'<method name="{name}">{arguments}{results}</method>'


INTERFACE = f"""<node><interface name="org.freedesktop.impl.portal.ScreenCast">
    {method("CreateSession", "o o s a{sv}")}{method("SelectSources", "o o s a{sv}")}{method("Start", "o o s s a{sv}")}
    <property name="AvailableSourceTypes" type="u" access="read"/>
    <property name="AvailableCursorModes" type="u" access="read"/>
    <property name="version" type="u" access="read"/>
</interface></node>"""
bus = Gio.bus_get_sync(Gio.BusType.SESSION)


def mutter(path, interface, name, signature="()", *arguments):
    return bus.call_sync(MUTTER, path, interface, name, GLib.Variant(signature, arguments), None, 0, -1).unpack()


def answer(_bus, _sender, _path, _interface, name, _arguments, call):
    def reply(**results):
        call.return_value(GLib.Variant("(ua{sv})", (0, results)))

    def started(*signal):
        reply(streams=GLib.Variant("a(ua{sv})", [(signal[-1][0], {})]))

    if name != "Start":
        return reply()
    if DIALOG.exists():
        return DIALOG.write_text("open")
    (session,) = mutter("/org/gnome/Mutter/ScreenCast", MUTTER, "CreateSession", "(a{sv})", {})
    (stream,) = mutter(session, f"{MUTTER}.Session", "RecordMonitor", "(sa{sv})", "Meta-0", {})
    bus.signal_subscribe(MUTTER, f"{MUTTER}.Stream", "PipeWireStreamAdded", stream, None, 0, started)
    mutter(session, f"{MUTTER}.Session", "Start")


interface = Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0]
bus.register_object("/org/freedesktop/portal/desktop", interface, answer, lambda *_: GLib.Variant("u", 3))
Gio.bus_own_name_on_connection(bus, NAME, 0)
GLib.MainLoop().run()
