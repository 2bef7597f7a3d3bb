import HearthBase
import HubCore
import Testing

@testable import HubLocal

@Suite struct SavedPlayerTests {
    /// As the release of state format 1 wrote it. It is never changed.
    private static let text = #"""
        {"position":30.2271,"settings":{"castMode":{"repeats":"off","shuffle":false},\#
        "channel":{"isFromThisMachine":false,\#
        "metadata":"<DIDL-Lite xmlns=\"urn:schemas-upnp-org:metadata-1-0/DIDL-Lite/\" xmlns:dc=\"http://purl.org/dc/elements/1.1/\" xmlns:upnp=\"urn:schemas-upnp-org:metadata-1-0/upnp/\"><item id=\"1\" parentID=\"0\" restricted=\"1\"><dc:title>Jazz</dc:title><upnp:class>object.item.audioItem.audioBroadcast</upnp:class></item></DIDL-Lite>",\#
        "uri":"http://192.168.77.1:34917/song.mp3"},"currentID":1,"isInStandby":false,"loudness":{"balance":0,\#
        "isMuted":true,"limit":100,"volume":37},"playlistMode":{"repeats":"all","shuffle":true},"presetID":0,\#
        "source":"Playlist"}}
        """#

    @Test func itIsReadAndWrittenAsEver() throws {
        let saved = try JSON.decode(SavedPlayer.self, from: Self.text.utf8)
        let settings = saved.settings
        #expect(saved.position == 30.2271 && settings.source == .playlist && settings.currentID == 1)
        #expect(settings.loudness.volume == 37 && settings.loudness.isMuted)
        #expect(settings.playlistMode == PlayMode(shuffle: true, repeats: .all))
        #expect(settings.channel?.uri == "http://192.168.77.1:34917/song.mp3" && settings.channel?.namedBy == .network)
        #expect(try JSON.text(SavedPlayer(settings, position: saved.position)) == Self.text)
    }
}
