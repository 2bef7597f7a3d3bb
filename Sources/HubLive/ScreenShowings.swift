import HearthBase
import HearthNet
import HubCore
import MediaModel
import Synchronization

/// Has players show live screens.
package final class ScreenShowings: Sendable {
    private let devices: Devices
    private let playback: any LivePlayback
    /// For each player that has been offered a screen by WebRTC, the address that answers its offer.
    private let endpoints = Mutex<[String: String]>([:])

    init(devices: Devices, playback: any LivePlayback) {
        self.devices = devices
        self.playback = playback
    }

    /// The player that the user means, if it can show a screen.
    package func target(_ name: String?) async throws -> Device {
        let device = try await devices.resolve(name, as: .player)
        try device.check(.video)
        try device.check(.live)
        return device
    }

    /// Has a player show `share`'s screen until cancelled, so that a TV can be stopped and started from its own remote.
    /// For a tab it ends when that leaves, as it does when its token is revoked.
    package func keep(
        _ offered: [ScreenForm], titled title: String, on name: String, started: (_ delay: String) async throws -> Void
    ) async throws {
        let player = try await target(name)
        try await show(offered, titled: title, on: player) { delay, track in
            try await started(delay)
            let isTab = offered.contains { $0.url == track.url && $0.mimeType == MIMEType.sdp }
            if isTab { await untilOver(track, on: player) } else { await untilCancelled() }
        }
    }

    /// Has a player show a screen while `work` runs, and then stops it unless it has moved on.
    ///
    /// - Parameter work: Is told how far behind the screen the player runs, in words.
    func show(
        _ offered: [ScreenForm], titled title: String, on player: Device,
        while work: (_ delay: String, any LiveTrack) async throws -> Void
    ) async throws {
        let forms = offered.map { screen in
            var form = MediaItem.Form(url: screen.url, mimeType: screen.mimeType)
            form.describe(.live)
            return form
        }
        guard let first = forms.first else { throw Failure(.invalid, "The screen comes in no form.") }
        var item = MediaItem(
            MediaRef(.live(id: first.url), namedBy: .commandLine), info: MediaInfo(kind: .video, title: title),
            form: first)
        item.alternatives = Array(forms.dropFirst())

        let endpoint = offered.first { $0.mimeType == MIMEType.sdp }?.url
        endpoints.withLock { $0[player.id] = endpoint }
        defer { endpoints.withLock { if $0[player.id] == endpoint { $0[player.id] = nil } } }
        try await MediaAccess.offering(offered.map(\.url)) {
            let track = try await playback.interrupt(player, with: item)
            let delay = offered.first { $0.url == track.url }?.delay ?? ""
            await attempt("Showing a screen") { try await work(delay, track) }
            await despiteCancellation(within: .seconds(5), track.stop)
        }
    }

    /// Takes a tab's offer to the screen that it has been told to play, since a page cannot call another port.
    package func answer(_ offer: String, ofPlayer id: String, at address: IPv4Address) async throws -> String {
        guard let endpoint = endpoints.withLock({ $0[id] }), devices[id]?.summary.address == "\(address)" else {
            throw Failure(.notFound, "This player has not been given a screen to show.")
        }
        let call = HTTPCall("POST", endpoint, headers: ["Content-Type": MIMEType.sdp], body: Array(offer.utf8))
        let reply = try await call.send()
        guard reply.isSuccess else {
            throw Failure(answeredIn: reply) ?? Failure(.refused, "The screen's owner refused.")
        }
        return String(decoding: reply.body, as: UTF8.self)
    }

    /// Returns once a player has stopped, left or gone on to something else. Not every one tells by itself.
    func untilOver(_ track: any LiveTrack, on player: Device) async {
        var idleLooks = 0
        while idleLooks < 5, await nap(for: .seconds(2)), devices[player.id]?.isOnline == true {
            do {
                guard let report = try await track.report() else { return }
                idleLooks = report.state == .stopped ? idleLooks + 1 : 0
            } catch {
                idleLooks += 1
            }
        }
    }
}

extension Failure {
    /// The error in a reply of `share`'s. Whatever else runs on a port does not answer in that form.
    init?(answeredIn reply: HTTPReply) {
        guard let failure = (try? JSON.decode([String: Failure].self, from: reply.body))?["error"] else { return nil }
        self = failure
    }
}
