import Testing

@testable import RokuKit

@Suite struct CastingTests {
    @Test(arguments: [
        ("https://www.youtube.com/watch?t=3&v=aqz-KE-bpKQ", "aqz-KE-bpKQ"),
        ("https://youtu.be/aqz-KE-bpKQ?si=x", "aqz-KE-bpKQ"),
        ("https://m.youtube.com/shorts/aqz-KE-bpKQ", "aqz-KE-bpKQ"),
        ("http://www.youtube-nocookie.com/embed/aqz-KE-bpKQ", "aqz-KE-bpKQ"),
        ("https://notyoutube.com/watch?v=aqz-KE-bpKQ", nil), ("https://youtube.com/playlist?list=PL1", nil),
        ("https://youtube.com/embed/videoseries?list=PL1", nil), ("https://youtu.be/short", nil),
    ])
    func recognisesYouTubeLinks(link: String, id: String?) {
        #expect(YouTubeLink(link)?.videoID == id)
    }

    @Test(arguments: [
        ("https://www.netflix.com/watch/81234567?trackId=1", "12 81234567 movie"),
        ("https://www.amazon.com/gp/video/detail/B0ABC/ref=atv_dp", "13 B0ABC movie"),
        ("https://www.disneyplus.com/browse/entity-9f-1", "291097 9f-1 movie"),
        ("https://www.disneyplus.com/en-gb/series/bluey/1xy9", "291097 1xy9 series"),
        ("https://play.max.com/video/watch/ab-1/cd-2", "61322 ab-1 movie"),
        ("https://www.hulu.com/watch/7e-1", "2285 7e-1 episode"), ("https://notnetflix.com/watch/1", nil),
        ("https://netflix.com.example.org/watch/1", nil), ("https://www.netflix.com/browse", nil),
    ])
    func opensALinkInItsOwnApp(link: String, expected: String?) {
        #expect(AppLink(link).map { "\($0.appID) \($0.contentID) \($0.mediaType)" } == expected)
    }

    @Test func describesMediaToEachReceiver() {
        var song = RokuMedia(url: "http://h/a b.flac?x=1&y=2", mimeType: "audio/flac", title: "Tom & Jérry")
        song.artwork = "c"
        #expect(
            song.request(for: .mediaAssistant(app: "782875")).http?.target
                == "/launch/782875?albumArt=c&albumArtUrl=c&songFormat=flac&songName=Tom%20%26%20J%C3%A9rry&t=a"
                + "&u=http%3A%2F%2Fh%2Fa%20b.flac%3Fx%3D1%26y%3D2")
        #expect(
            RokuMedia(url: "u", mimeType: "video/x-matroska").request(for: .builtIn).http?.target
                == "/input/15985?t=v&u=u&videoFormat=mkv")
    }
}
