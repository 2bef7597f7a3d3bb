import HearthBase
import HearthNet
import MediaModel
import Testing

@Suite struct MediaRefTests {
    /// The number is the id that the release of state format 1 gave this file in its library.
    @Test func aFileHasTheSameKeyByPathAndInTheLibrary() {
        let byPath = MediaRef(.file(path: "/run/media/music/two.flac"), namedBy: .commandLine)
        #expect(byPath.key == "file:58b26fe2cc39aac3")
        #expect(MediaRef(.sharedFile(id: 0x58b2_6fe2_cc39_aac3), namedBy: .network).key == byPath.key)
    }

    @Test(arguments: [
        (Provenance.commandLine, "http://127.0.0.1:9/a", nil), (.thisMachine, "http://localhost/a", nil),
        (.network, "http://192.168.1.2/a", nil), (.network, "http://127.0.0.1:9/a", Failure.Kind.forbidden),
        (.network, "http://2130706433/", .forbidden), (.commandLine, "file:///etc/passwd", .invalid),
    ])
    func whoMayNameWhat(namer: Provenance, url: String, refusal: Failure.Kind?) {
        do {
            #expect(try namer.checked(url) == WebAddress(url))
            #expect(refusal == nil)
        } catch {
            #expect(Failure(error).kind == refusal)
        }
    }

    @Test func aLiveStreamIsDescribedAsUnseekableAndPacedByItsSender() {
        #expect(
            Transfer.live.features.description
                == "DLNA.ORG_OP=00;DLNA.ORG_CI=0;DLNA.ORG_FLAGS=8D700000000000000000000000000000")
    }
}
