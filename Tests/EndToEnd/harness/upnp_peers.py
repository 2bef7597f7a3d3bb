"""More UPnP programs that others wrote. Each starts a server, so none may ever run outside the sealed network."""

from .processes import address, wait_for


def gerbera(home, folder, name="Gerbera", host=2):
    state = home.folder / "gerbera"
    state.mkdir()
    (state / "config.xml").write_text(f"""<config version="2" xmlns="http://mediatomb.cc/config/2">
      <server>
        <ui enabled="no"/><name>{name}</name><udn>uuid:6e6b1b6e-0000-4000-8000-000000000001</udn>
        <home>{state}</home><webroot>/usr/share/gerbera/web</webroot>
        <storage><sqlite3 enabled="yes"><database-file>gerbera.db</database-file></sqlite3></storage>
      </server>
      <import hidden-files="no">
        <scripting script-charset="UTF-8"><virtual-layout type="builtin"/></scripting>
        <autoscan use-inotify="no">
          <directory location="{folder}" mode="timed" level="full" interval="1000" recursive="yes" hidden-files="no"/>
        </autoscan>
      </import>
    </config>""")
    process = home.start("gerbera", "-c", state / "config.xml", "-e", "eth0", "-p", 49152, host=host)
    return process.wait_for_port(host, 49152)


def rygel(home, folder=None, name="Rygel", host=3):
    """A server of `folder`, or without one a player, which plays to `home.sound_server()`."""
    enabled = "MediaExport" if folder else "Playbin"
    plugins = "".join(
        f"[{plugin}]\nenabled={str(plugin == enabled).lower()}\ntitle={name}\nuris={folder}\nvirtual-folders=false\n"
        for plugin in ("MediaExport", "Playbin", "Tracker", "Tracker3", "MPRIS", "External")
    )
    config = home.folder / ".config/rygel.conf"
    config.parent.mkdir(exist_ok=True)
    config.write_text(f"[general]\nipv6=false\ninterface=eth0\nport=49200\nenable-transcoding=false\n{plugins}")
    return home.start("dbus-run-session", "rygel", host=host).wait_for_port(host, 49200)


def sonos(home, *rooms, host=2):
    """Our simulated household. Returns it and each room's address, all on one machine."""
    addresses = {room: address(20 + number) for number, room in enumerate(rooms)}
    for extra in addresses.values():
        home.run("ip", "address", "add", f"{extra}/24", "dev", "eth0", host=host)
        home.undo.append(lambda extra=extra: home.run("ip", "address", "del", f"{extra}/24", "dev", "eth0", host=host))
    return home.simulate("sonos", *(f"{room}={extra}" for room, extra in addresses.items()), host=host), addresses


def wait_until_listed(hearthcast, *words, titles):
    """Waits until a `browse` or `search` gives these titles, as a server that is still scanning does not."""
    seen = [None]

    def listed():
        done = hearthcast(*words, "--json", check=False)
        seen[0] = done.stdout + done.stderr
        return all(f'"title":"{title}"' in done.stdout for title in titles)

    wait_for(listed, seen, timeout=60)
