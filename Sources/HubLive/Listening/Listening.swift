import HearthBase
import HearthNet
import HubCore
import MediaModel
import Realtime
import Synchronization

/// Private listening: a TV's sound for browsers, for the command line and for any player.
package final class Listening: Sendable {
    /// How long the TV stays silent for a browser that took an answer and never connected.
    static let connectingTime = Duration.seconds(15)

    let core: Core
    let playback: any LivePlayback
    package let outlets: SoundOutlets
    /// What plays in each room, by the player's id.
    let rooms = Mutex<[String: RoomListener]>([:])
    private let sessions = Mutex<[String: ListeningSession]>([:])
    private let browsers = Mutex<[String: Task<Void, Never>]>([:])

    package init(_ core: Core, playback: any LivePlayback) {
        self.core = core
        self.playback = playback
        outlets = SoundOutlets(on: core.mediaPort)
    }

    /// Hands over each packet until cancelled. `id` names the listener in its reports of latency.
    package func listen(to device: String?, as id: String, each: @escaping @Sendable (LiveSound) -> Void) async throws {
        try await core.devices.using(device, as: .remote) { device in
            try await session(of: device).join(as: id, to: device.require(.listen)) {
                try await $0.feed(SoundHandler(handle: each))
            }
        }
    }

    /// Answers a browser's WebRTC offer once there is sound to send, so that a failure is the answer to its request.
    package func addBrowser(offer: String, from request: HTTPRequest?, to device: String?) async throws -> (
        id: String, answer: String
    ) {
        let address = request.map(core.network.mediaAddress) ?? .loopback
        let sender = try WebRTCSender(offer: offer, address: address, video: nil)
        let id = [UInt8].random(count: 8).hex
        let started = Promise<Void>()
        browsers.withLock {
            $0[id] = core.tasks.spawn { [self] in
                defer { browsers.withLock { $0[id] = nil } }
                do { try await forward(device, as: id, through: sender, started: started) } catch {
                    started.fail(error)
                }
                started.fail(Failure(.timeout, "The sound did not start in time.", hint: "Try again."))
            }
        }
        try await started.value
        return (id, sender.answer)
    }

    /// A browser that has left already is no error.
    package func removeBrowser(_ id: String) async {
        let task = browsers.withLock { $0[id] }
        task?.cancel()
        await task?.value
    }

    /// Takes the milliseconds between a packet's arrival at a listener and its sound.
    package func report(latency: Int?, of id: String) throws -> ListeningStatus {
        let latency = latency.map { min(max($0, 0), LipSync.longestDelay) }
        let all = sessions.withLock { Array($0.values) }
        guard let session = all.first(where: { $0.report(latency: latency, of: id) }) else {
            throw Failure(.notFound, "That listener has left.", hint: "Start listening again.")
        }
        return session.status
    }

    package func status(of device: String?) async throws -> ListeningStatus {
        session(of: try await core.devices.known(device, as: .remote)).status
    }

    /// Saves the user's adjustment, and applies it at once.
    package func setOffset(_ offset: Int, of wanted: String?) async throws -> ListeningStatus {
        guard LipSync.offsets.contains(offset) else {
            let least = LipSync.offsets.lowerBound
            let most = LipSync.offsets.upperBound
            throw Failure(.invalid, "The offset must be between \(least) and \(most) milliseconds.")
        }
        let device = try await core.devices.known(wanted, as: .remote)
        try core.remoteMemory.setLipSyncOffset(offset, of: device)
        let session = session(of: device)
        session.setOffset(offset)
        return session.status
    }

    private func forward(_ device: String?, as id: String, through sender: WebRTCSender, started: Promise<Void>)
        async throws
    {
        defer { sender.close() }
        let sink = WebRTCSink(sender)
        try await race(
            {
                try await self.listen(to: device, as: id) { packet in
                    started.succeed(())
                    sink.send(packet)
                }
            },
            {
                let connects = try await withDeadline(Self.connectingTime, waitingFor: "The browser") {
                    try await sender.connects()
                }
                if connects { try await sender.untilClosed() }
            })
    }

    func session(of device: Device) -> ListeningSession {
        sessions.withLock { sessions in
            let session =
                sessions[device.id]
                ?? ListeningSession(of: device, offset: core.remoteMemory.lipSyncOffset(of: device), core: core)
            sessions[device.id] = session
            return session
        }
    }
}

struct SoundHandler: LiveSink {
    let handle: @Sendable (LiveSound) -> Void

    func send(_ sound: LiveSound) { handle(sound) }
}
