import HearthBase
import HearthNet
import Synchronization
import TestSupport
import Testing

@testable import BeamKit

/// Sends the vectors' keyframe again and again to whomever it admits.
private struct GreyScreen: BeamHostDelegate {
    var refusal: Failure?

    func admit(_ viewer: BeamIdentity, named name: String?) throws { if let refusal { throw refusal } }

    func stream(to recipient: BeamRecipient) async {
        while !recipient.hasEnded, (try? await Task.sleep(for: .milliseconds(10))) != nil {
            recipient.send(Vectors.keyframe, width: 16, height: 16)
        }
    }
}

@Suite(.timeLimit(.minutes(1))) struct BeamSessionTests {
    let viewer = BeamIdentity(address: .loopback, code: "111111")
    let now = ContinuousClock.now

    @Test func onlyThePairedAddressIsServedAndItsPortMayChange() throws {
        var pairings = BeamPairings()
        #expect(pairings.greeted(from: Endpoint(.loopback, port: 1), now: now) == nil)
        #expect(pairings.accept(viewer, now: now) == pairings.accept(viewer, now: now))
        #expect(pairings.greeted(from: Endpoint(IPv4Address(bits: 9), port: 1), now: now) == nil)
        let greetings = [1, 1, 2].compactMap { pairings.greeted(from: Endpoint(.loopback, port: $0), now: now) }
        #expect(greetings.map(\.isNew) == [true, false, true])
        #expect(greetings.map(\.recipient.hasEnded) == [true, true, false])
        pairings.remove(viewer)
        #expect(pairings.greeted(from: Endpoint(.loopback, port: 2), now: now) == nil)
    }

    @Test(arguments: [(5, false, true), (7, true, true), (601, true, false)])
    func silenceEndsTheStreamAndLaterThePairing(seconds: Int, hasEnded: Bool, isPaired: Bool) {
        var pairings = BeamPairings()
        _ = pairings.accept(viewer, now: now)
        let recipient = pairings.greeted(from: Endpoint(.loopback, port: 1), now: now)?.recipient
        pairings.expire(now: now + .seconds(seconds), timing: BeamTiming())
        #expect(recipient?.hasEnded == hasEnded)
        #expect((pairings.greeted(from: Endpoint(.loopback, port: 1), now: now) != nil) == isPaired)
    }

    @Test func aFailedSendEvictsTheRecipient() async {
        let recipient = BeamRecipient(viewer: viewer, endpoint: Endpoint(.loopback, port: 1), now: now)
        recipient.send(Vectors.keyframe, width: 16, height: 16)
        await #expect(throws: Failure.self) {
            try await recipient.deliver(by: { _ in throw Failure(.unreachable, "") }, onResize: {})
        }
        #expect(recipient.hasEnded)
    }

    @Test(.sealedNetwork) func twoViewersWatchAHostWhosePreferredPortsAreTaken() async throws {
        let taken = (try SocketListener(port: 0), try UDPSocket())
        let host = try BeamHost(network: Network(), controlPort: taken.0.port, mediaPort: taken.1.port)
        let seen = Mutex([0, 0])
        let watch = { @Sendable (index: Int) in
            try await BeamViewer(address: "127.0.0.1", port: host.controlPort).run { event in
                if event == .frame(Vectors.keyframe) { seen.withLock { $0[index] += 1 } }
            }
        }
        try await race({ try await host.run(delegate: GreyScreen()) }, { try await watch(0) }, { try await watch(1) }) {
            try await eventually("both see frames") { seen.withLock { $0.allSatisfy { $0 > 20 } } }
        }
        #expect(host.controlPort != taken.0.port)
    }

    @Test(.sealedNetwork) func aRefusalEndsTheViewer() async throws {
        let host = try BeamHost(network: Network(), controlPort: 0, mediaPort: 0)
        try await running({ try await host.run(delegate: GreyScreen(refusal: Failure(.forbidden, "No."))) }) {
            _ = await #expect(throws: Failure(.forbidden, "The host refused: Declined")) {
                try await BeamViewer(address: "127.0.0.1", port: host.controlPort).run { _ in }
            }
        }
    }

    @Test(.sealedNetwork) func aStalledViewerGreetsFromANewSocket() async throws {
        let listener = try SocketListener(port: 0)
        let media = try UDPSocket()
        var timing = BeamTiming()
        timing.firstDatagram = .milliseconds(100)
        timing.greeting = .milliseconds(20)
        timing.retry = .milliseconds(20)
        let viewer = BeamViewer(host: Endpoint(.loopback, port: listener.port), name: nil, timing: timing)
        try await running({ try await viewer.run { _ in } }) {
            let control = BeamConnection(stream: try await listener.accept())
            #expect(try await control.receive() == .request(role: "viewer", code: viewer.code, name: nil))
            try await control.send(.accepted(session: "S", mediaPort: media.port, message: nil))
            let first = try await media.receive()
            #expect(first.bytes == [UInt8](hex: "42 52 48 49 21"))
            while try await media.receive().source == first.source {}
        }
    }
}
