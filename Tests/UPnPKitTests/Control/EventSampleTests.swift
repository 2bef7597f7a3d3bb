import TestSupport
import Testing
import UPnPKit

@Suite(.samples) struct EventSampleTests: MessageSamples {
    private func state(after event: String) throws -> RendererState {
        var state = RendererState(location: Self.speaker)
        state.merge(event: PropertySet.changes(in: try Samples.bytes("upnp/event-\(event).xml")))
        return state
    }

    @Test func sonosEvents() throws {
        let state = try state(after: "sonos-avtransport")
        #expect((state.transport, state.trackNumber, state.trackCount, state.duration) == (.playing, 43, 169, 318))
        #expect(state.track?.creator == "Johannes Brahms")
        #expect(state.trackURI?.hasSuffix("?sid=9&flags=8224&sn=9") == true)
        #expect(state.playMode == UPnPPlayMode(shuffles: true, repeatsAll: true))
        #expect(state.nextURI != nil && state.nextTrack != nil)
        #expect(try self.state(after: "sonos-volume").volume == 12)
    }

    @Test func damagedEvents() throws {
        let sony = try state(after: "sony-sa-ns300")
        #expect(
            (sony.transport, sony.track?.title, sony.track?.artist, sony.duration) == (
                .playing, "Beggin", "Madcon", 215
            ))
        #expect(try state(after: "orange-liveradio").transport == .stopped)
        let marantz = try state(after: "marantz-mcr603")
        #expect(marantz.transport == .stopped && marantz.trackURI?.hasSuffix("&id=36894") == true)
        let philips = try state(after: "philips-sla5520")
        #expect((philips.transport, philips.duration, philips.track?.album) == (.playing, 162, "Sommer Hits"))
        #expect(philips["CurrentTransportActions"]?.replacing(" ", with: "") == "Pause,Stop,Next,Previous")
        let denon = try state(after: "denon-avr4306")
        #expect((denon.transport, denon.trackNumber, denon.trackCount) == (.playing, 1, 1))
        #expect(denon["CurrentTransportActions"]?.replacing(" ", with: "") == "Stop,Next,Previous")
        #expect(try state(after: "bose-soundtouch") == RendererState(location: Self.speaker))
    }

    @Test func proseIsNoAddress() throws {
        var state = RendererState(location: Self.speaker)
        state.merge(event: PropertySet.changes(inLastChange: try text("lastchange-roku")))
        #expect((state.transport, state.trackURI, state.nextURI) == (.stopped, nil, nil))
        #expect(state.transportURI == "http://192.168.77.20:3689/%25/1.mp3")
    }
}
