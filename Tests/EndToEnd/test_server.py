"""The media server, as async-upnp-client in strict mode and gmediarender meet it."""

import asyncio
import xml.etree.ElementTree as ET

from async_upnp_client.aiohttp import AiohttpNotifyServer
from harness.hearthcast import request
from harness.library import AUDIO, VIDEO, Directory, Page, Service, fetch, film, share, tracks, window
from harness.peers import gmediarender
from harness.processes import wait_for

MARKUP = '<b>R&B</b> "it\'s"'
ALBUM = {"album": "Été", "artist": "Dvořák", "genre": "Folk", "date": "1999"}
FILES = {
    "set/CD 2/a.flac": ALBUM | {"title": "Café Noir", "tracknumber": "1", "discnumber": "2"},
    "set/CD 1/b.flac": ALBUM | {"title": MARKUP + "\x01", "tracknumber": "2/9", "composer": "Bach"},
    "set/CD 1/c.flac": ALBUM | {"title": "夜に駆ける", "tracknumber": "1"},
    "No Tags.flac": {},
}


def test_the_whole_tree_is_consistent(home, hearthcast):
    film(home, "Clip.mp4")
    film(home, "Photo.png", "-frames:v", 1)
    directory = share(hearthcast, tracks(home, FILES))
    [root] = directory.browse("0", "BrowseMetadata")
    assert (root.id, root.parent_id) == ("0", "-1")
    waiting, seen, originals = [root], {"0"}, set()
    while waiting:
        container = waiting.pop()
        children = directory.browse(container.id)
        assert children.total == len(children) == int(container.child_count), container.title
        for child in children:
            assert child.id not in seen and child.parent_id == container.id
            seen.add(child.id)
            [again] = directory.browse(child.id, "BrowseMetadata")
            assert (again.id, again.parent_id, again.title) == (child.id, child.parent_id, child.title)
            if child.tag == "container":
                waiting.append(child)
            else:
                originals.add(getattr(child, "ref_id", None) or child.id)
    assert originals == {item.id for item in directory.search('upnp:class derivedfrom "object.item"')}
    assert len(originals) == 6


def test_search_sort_paging_and_faults(home, hearthcast):
    directory = share(hearthcast, tracks(home, FILES))
    [album] = directory.search('(upnp:class = "object.container.album.musicAlbum" and dc:title contains "ete")')
    assert directory.browse(album.id).titles == ["夜に駆ける", MARKUP, "Café Noir"]
    linn = AUDIO + ' and ( dc:title contains "{0}" or upnp:album contains "{0}" or upnp:artist contains "{0}" )'
    for text, count in [("AFE N", 1), ("cafe\u0301", 1), ("駆", 1), ("dvorak", 3), ('\\"it', 1), ("%", 0)]:
        assert directory.search(linn.format(text)).total == count, text
    people = 'upnp:class derivedfrom "object.container.person.musicArtist"'
    assert directory.search(people + ' and upnp:artist[@role="Composer"] contains "a"').titles == ["Bach"]
    page = directory.search(AUDIO + " and @refID exists false", start=1, count=2, sort="-dc:title")
    assert (page.titles, page.total) == (["No Tags", "Café Noir"], 4)
    page = directory.browse("tracks", start=4_000_000_000, count=5)
    assert (page, page.total) == ([], 4)

    browse = {"BrowseFlag": "BrowseDirectChildren"} | window()
    assert directory.fault("Browse", ObjectID="f123", **browse) == 701
    assert directory.fault("Browse", ObjectID="../..", **browse) == 701
    assert directory.fault("Browse", ObjectID=directory.browse("tracks")[0].id, **browse) == 710
    assert directory.fault("Browse", ObjectID="0", **browse | {"SortCriteria": "+-"}) == 709
    assert directory.fault("Search", ContainerID="0", SearchCriteria="dc:title is", **window()) == 708
    assert directory.fault("Search", ContainerID="c1", SearchCriteria="*", **window()) == 710
    # Every property that it offers can be searched and sorted by, for every kind of object.
    for name in directory("GetSortCapabilities")["SortCaps"].split(","):
        assert directory.search(f"{name} exists true or {name} exists false", sort=f"-{name}").total == 12, name
    longest = " or ".join(f'upnp:artist contains "bach{n or ""}"' for n in range(64))
    assert directory.search(longest, sort="+dc:title").titles == ["Bach"]

    assert (
        "audio/x-flac"
        in Service(f"http://{hearthcast.address}:8721/server.xml", "ConnectionManager")("GetProtocolInfo")["Source"]
    )
    registrar = Service(f"http://{hearthcast.address}:8721/server.xml", "X_MS_MediaReceiverRegistrar")
    assert registrar("IsAuthorized", DeviceID="") == registrar("IsValidated", DeviceID="") == {"Result": 1}


def test_a_subscriber_hears_of_a_new_file(home, hearthcast):
    directory = share(hearthcast, tracks(home, FILES))

    async def listen():
        events = asyncio.Queue()
        directory.service.on_event = lambda _, changed: events.put_nowait({v.name: v.value for v in changed})
        server = AiohttpNotifyServer(directory.requester, source=(hearthcast.address, 0))
        await server.async_start_server()
        await server.event_handler.async_subscribe(directory.service)
        first = await asyncio.wait_for(events.get(), 30)
        tracks(home, {"New.flac": {}})
        second = await asyncio.wait_for(events.get(), 30)
        await server.async_stop_server()
        return first, second

    first, second = asyncio.run(listen())
    assert second["SystemUpdateID"] > first["SystemUpdateID"]
    assert "tracks" in second["ContainerUpdateIDs"].split(",")[::2]
    assert directory.browse("recent").titles[0] == "New"


def test_gmediarender_plays_from_it(home, hearthcast):
    directory = share(hearthcast, tracks(home, {"Long.flac": {}}, seconds=120))
    page = directory.browse("tracks")
    gmediarender(home)
    transport = Service("http://192.168.77.3:49494/description.xml", "AVTransport")
    transport("SetAVTransportURI", InstanceID=0, CurrentURI=page[0].res[0].uri, CurrentURIMetaData=page.text)
    transport("Play", InstanceID=0, Speed="1")
    wait_for(lambda: transport("GetPositionInfo", InstanceID=0)["RelTime"] >= "0:00:01", "playback")
    transport("Seek", InstanceID=0, Unit="REL_TIME", Target="0:01:30")
    wait_for(lambda: transport("GetPositionInfo", InstanceID=0)["RelTime"] >= "0:01:31", "playback after the seek")


def test_clients_get_their_quirks(home, hearthcast):
    film(home, "Film.mkv").with_suffix(".srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nHi\n")
    film(home, "Old.avi")
    film(home, "Show.ts")
    plain = share(hearthcast, tracks(home, FILES))

    def client(agent):
        return Directory(hearthcast, {"User-Agent": agent})

    def types(directory):
        return [video.res[0].protocol_info.split(":")[2] for video in directory.search(VIDEO)]

    assert types(plain) == ["video/x-matroska", "video/x-msvideo", "video/mp2t"]
    assert types(client("Kodi/20"))[1] == "video/avi"
    assert client("LGE_DLNA_SDK/1.6.0").browse("videos").titles == ["Film.", "Old", "Show"]
    assert "PN=AVC_TS_HD_EU_ISO" in Directory(hearthcast, {"X-AV-Client-Info": 'mn="BRAVIA"'}).browse("videos").text
    assert client("KnOS/3.2 UPnP/1.0").browse("albums").titles == ["Ete"]

    agent = "DLNADOC/1.50 SEC_HHP_[TV]UE40/1.0"
    samsung, recent = client(agent), client("DLNADOC/1.50 SEC_HHP_[TV] Samsung Q7 Series (49)/1.0")
    description = f"http://{hearthcast.address}:8721/server.xml"
    assert b"DCM10" in fetch(description, **{"User-Agent": agent}).body and b"DCM10" not in fetch(description).body
    features = ET.fromstring(samsung("X_GetFeatureList")["FeatureList"])
    starts = {entry.get("type"): entry.get("id") for entry in features.iterfind(".//{*}container")}
    video = samsung.browse(starts["object.item.videoItem"])[0]
    assert samsung.browse("V")[0].id == video.id
    assert fetch(video.res[0].uri, "HEAD", **{"User-Agent": agent}).headers["Content-Type"] == "video/x-mkv"
    recent("X_SetBookmark", CategoryType="", RID="", ObjectID=video.id, PosSecond=61_000)
    hearthcast.hub.stop()
    hearthcast.serve()
    assert ">BM=61<" in client(agent).browse("V").text and ">BM=61000<" in recent.browse("V").text

    xbox = client("Xbox/2.0.4548.0 UPnP/1.0")
    assert (xbox.device.model_name, xbox.device.friendly_name[-3:]) == ("Windows Media Connect", ": 1")
    assert xbox.search('upnp:class = "object.container.album.musicAlbum"', "7").titles == ["Été"]
    kind = xbox.service.service_type
    arguments = "".join(f"<{k}>{v}</{k}>" for k, v in window().items())
    body = (
        f'<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body><u:Browse xmlns:u="{kind}">'
        f"<ContainerID>15</ContainerID><BrowseFlag>BrowseDirectChildren</BrowseFlag>{arguments}</u:Browse></s:Body></s:Envelope>"
    )
    headers = {"SOAPACTION": f'"{kind}#Browse"', "User-Agent": "Xbox/2.0"}
    reply = request(hearthcast.address, 8721, "POST", "/server/ContentDirectory/control", body, headers)
    assert b"<TotalMatches>3<" in reply.body


def test_the_filter_is_honoured_and_pages_that_were_kept_suit_each_client(home, hearthcast):
    directory = share(hearthcast, tracks(home, {"a.flac": {"title": "Été", "artist": "Ana", "album": "Tides"}}))

    def elements(wanted, flag="BrowseDirectChildren", id="tracks"):
        [item] = Page(directory("Browse", ObjectID=id, BrowseFlag=flag, **window() | {"Filter": wanted}))
        return [(child.tag.partition("}")[2], *child.attrib) for child in item.xml_el]

    # The second round finds each page ready.
    for _ in range(2):
        [item] = directory.browse("tracks")
        assert (item.title, item.album, len(item.res)) == ("Été", "Tides", 2)
        assert elements("dc:title") == elements("dc:title", "BrowseMetadata", item.id) == [("title",), ("class",)]
        assert elements("upnp:album,res@size")[2:] == [
            ("album",),
            ("res", "protocolInfo", "size"),
            ("res", "protocolInfo"),
        ]
        assert Directory(hearthcast, {"User-Agent": "KnOS/3.2"}).browse("tracks").titles == ["Ete"]
        album = directory.browse("albums")[0].id
        assert [entry.id for entry in directory.browse(album)] == [f"{album}.{item.id}"]
