import FoundationEssentials
import HearthBase
import HearthNet
import HubControl
import HubCore
import HubRemotes
import MediaModel

/// Rings one alarm: wakes its room, sets the volume, and makes sure that something is heard.
struct Bell: Sendable {
    private static let roomTries = 12
    private static let startTime = Duration.seconds(30)
    /// With the chime's 30 s, ten minutes.
    private static let chimeRounds = 20

    let core: Core
    let remotes: Remotes
    let jukebox: Jukebox
    let sleep: SleepTimers

    private var playback: Playback { jukebox.playback }

    /// Returns what went wrong, if anything did.
    func ring(_ alarm: SavedAlarm) async throws -> String? {
        var problem: String?
        do {
            try await wake(alarm.device)
            await attempt("Ending a sleep timer") { try await sleep.end(on: alarm.device) }
            // A room with a fixed level still rings.
            await attempt("Setting an alarm's volume") {
                _ = try await playback.volume(alarm.device, level: alarm.volume, change: nil)
                return try await playback.mute(alarm.device, false)
            }
            if let pick = alarm.pick {
                guard let reason = try await failure(playing: pick, on: alarm.device) else { return nil }
                problem = "\(pick.title) did not play, so the built-in sound did. \(reason)"
            }
            try await chime(on: alarm.device)
            return problem
        } catch let failure as Failure {
            return "It could not ring. \(failure.message)"
        }
    }

    /// A TV is switched on, and a room that is away is waited for a while.
    private func wake(_ id: String) async throws {
        for tries in 1...Self.roomTries {
            if core.devices[id]?.summary.features.contains(.power) == true {
                await attempt("Switching on") { try await remotes.setPower(on: true, of: id) }
            }
            do {
                _ = try await playback.status(id)
                return
            } catch let failure as Failure where failure.isAboutConnection && tries < Self.roomTries {
                try await Task.sleep(for: .seconds(10))
            }
        }
    }

    /// Nil if it played.
    private func failure(playing pick: SavedPick, on id: String) async throws -> String? {
        var watch: WakeWatch
        do {
            let status = try await withDeadline(Self.startTime, waitingFor: pick.title) {
                try await jukebox.play(pick, on: id, options: PlayOptions())
            }
            watch = WakeWatch(from: await attempt("Asking a player") { try await playback.status(id) } ?? status)
        } catch {
            try Task.checkCancellation()
            return Failure(error).message
        }
        let start = ContinuousClock.now
        let stream = await attempt("Finding the stream") { try await playback.currentItem(on: id) }
            .flatMap { $0.info.kind == .radio ? $0.form.url : nil }
        let address = try stream ?? pick.url ?? playback.stations.all().first { $0.id == pick.station }?.url
        // A player that no longer answers has been switched off, and could not chime either.
        while let status = await attempt("Asking a player", { try await playback.status(id) }) {
            switch watch.observe(status, after: start.duration(to: .now).inSeconds) {
            case .keepWatching: break
            case .done: return nil
            case .failed(let reason): return reason
            case .suspect:
                if pick.kind == MediaKind.radio.rawValue, let address, await !Self.isOnAir(address) {
                    return "The station fell silent."
                }
                if status.state == .stopped { return nil }
            }
            try await Task.sleep(for: .seconds(1))
        }
        return nil
    }

    /// Whether a station sends a list, or sound that is still coming after the burst with which streams begin.
    private static func isOnAir(_ url: String) async -> Bool {
        await attempt("Listening to \(url)") {
            let stream = try await HTTPCall.media(url, timeout: .seconds(5)).stream()
            guard stream.head.isSuccess, let opening = try await stream.read() else { return false }
            if opening.starts(with: "#EXTM3U".utf8) || opening.starts(with: "[playlist]".utf8) { return true }
            let end = ContinuousClock.now + .seconds(3)
            while try await stream.read() != nil {
                if .now >= end { return true }
            }
            return false
        } ?? false
    }

    private func chime(on id: String) async throws {
        let path = try await offload { try Chime.file(in: core.options.folders.cache) }
        let entries = try await LocalEntry.all(in: [path])
        var options = PlayOptions()
        options.position = 0
        let selection = Selection.entries(
            Array(repeatElement(entries, count: Self.chimeRounds).joined()),
            files: entries.flatMap(\.paths).map(LocalFile.init(path:)),
            namedBy: .commandLine)
        _ = try await playback.play(selection, on: id, options: options)
    }
}
