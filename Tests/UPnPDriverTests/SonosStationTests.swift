import HearthBase
import HearthNet
import HubTestSupport
import TestSupport
import Testing
import UPnPKit
import UPnPSimulator

/// The simulated Sonos must be as strict about a station as a real one, or what passes on it proves little.
@Suite(.sealedNetwork) struct SonosStationTests {
    let rig: SonosRig

    init() throws { rig = try SonosRig() }

    @Test func itCountsFromWhenItHasBufferedAndReadsUntilItIsStopped() async throws {
        let mayGoOn = Promise<Void>()
        let wasLeft = Promise<Void>()
        let piece = EndlessSound.mp3.piece
        let body = HTTPResponse.Body.stream { write in
            defer { wasLeft.succeed(()) }
            try await write(piece)
            try await mayGoOn.value
            while await nap(for: .milliseconds(10)) { try await write(piece) }
        }
        _ = try rig.household.obey("buffer", "\(piece.count * 2)")
        try await tune(to: HTTPResponse(headers: ["Content-Type": "audio/mpeg"], body: body)) { transport in
            try await eventually("the first piece has come") { try received() == piece.count }
            rig.advance(by: 5)
            #expect(try await transport.read().transport == .transitioning)

            mayGoOn.succeed(())
            try await eventually("it plays", reading: rig.facts) { $0.state == .playing }
            rig.advance(by: 2)
            #expect(try await transport.read().position == 2)
            try await eventually("it reads on") { try received() > piece.count * 10 }

            try await transport.stop()
            try await withDeadline(.seconds(30), waitingFor: "The reader") { try await wasLeft.value }
        }
    }

    @Test(arguments: [
        (200, "audio/wav", EndlessSound.wav, "ERROR_UNSUPPORTED_FORMAT"),
        (200, "audio/mpeg", .wav, "ERROR_UNSUPPORTED_FORMAT"),
        (200, "audio/ogg", .mp3, "ERROR_UNSUPPORTED_FORMAT"),
        (404, "audio/mpeg", .mp3, "ERROR_CANT_REACH_SERVER"),
    ])
    func itFailsOnAnythingButMP3OrAAC(status: Int, type: String, sound: EndlessSound, expected: String) async throws {
        var response = sound.response
        response.status = status
        response.headers["Content-Type"] = type
        try await tune(to: response) { transport in
            let state = try await eventually("it gives up", reading: transport.read) { $0.transport == .stopped }
            #expect(state["TransportStatus"] == expected)
        }
    }

    private func received() throws -> Int {
        guard case .number(let count) = try rig.household.obey("state", SonosRig.room)["received"] else { return 0 }
        return Int(count)
    }

    private func tune(to station: HTTPResponse, then body: (TransportClient) async throws -> Void) async throws {
        try await running(rig.household.run) {
            try await serving({ _ in station }) { site in
                let location = try #require(WebAddress(rig.location))
                let device = try await firstFound("the room answers") {
                    await attempt("Reading its description") { try await DeviceDescription.fetch(from: location) }
                }
                let transport = TransportClient(try #require(RemoteService(AVTransport.self, of: device)))
                try await transport.play(uri: SonosURI.radio(site + "/live"), metadata: "")
                try await body(transport)
            }
        }
    }
}
