import HearthBase
import HearthStore
import HubControl
import HubCore
import HubRemotes
import HubRooms
import MediaLibrary
import MediaModel

/// What a household keeps and asks for by name: favourites, what it is watching, stations, bedtime and morning.
package final class Household: Sendable {
    package struct Options: Sendable {
        /// A mirror of the radio directory, in place of its own servers.
        package var radioDirectory: String?

        package init() {}
    }

    private static let schema = Schema(
        component: "household",
        migrations: [
            "create": """
            CREATE TABLE favourites (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, pick BLOB NOT NULL);
            CREATE TABLE history (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, pick BLOB NOT NULL,
                device TEXT);
            CREATE TABLE sleep_timers (device TEXT PRIMARY KEY, timer BLOB NOT NULL);
            CREATE TABLE alarms (id INTEGER PRIMARY KEY AUTOINCREMENT, alarm BLOB NOT NULL);
            """
        ])

    package let jukebox: Jukebox
    package let watching: Watching
    package let radio: RadioDirectory
    package let sleep: SleepTimers
    package let alarms: Alarms
    private let core: Core
    private let playback: Playback

    package init(_ core: Core, playback: Playback, rooms: Rooms, remotes: Remotes, library: Library, options: Options)
        throws
    {
        try core.store.migrate(Self.schema)
        self.core = core
        self.playback = playback
        watching = Watching(core: core, playback: playback, library: library)
        radio = RadioDirectory(mirror: options.radioDirectory, artwork: playback.artwork, stations: playback.stations)
        jukebox = Jukebox(core: core, playback: playback, watching: watching, radio: radio)
        sleep = SleepTimers(core: core, playback: playback, rooms: rooms, watching: watching)
        alarms = Alarms(core: core, bell: Bell(core: core, remotes: remotes, jukebox: jukebox, sleep: sleep))
    }

    /// What must run under `serve`, by the names that `doctor` gives them.
    package var services: [String: Supervisor.Service] { ["Sleep timers": sleep.run, "Alarms": alarms.run] }

    /// Drops a device's sleep timer and alarms, and what was played on it. Resume points are the household's, and stay.
    package func forget(_ device: Device) async throws {
        try await sleep.end(on: device.id)
        try alarms.removeAll(of: device.id)
        try jukebox.history.removeAll(playedOn: device.id)
        try playback.viewings.forget(players: [device.id] + device.records.map(\.id))
    }

    package struct Hush: Codable, Sendable {
        /// The players that were playing, as they are now.
        package let paused: [PlayerStatus]
        /// Why others still play.
        package let problems: [String]
    }

    /// Pauses every player that is playing, all at once.
    package func pauseAll() async -> Hush {
        await core.devices.discovery.surveyUnlessServing()
        let playing = await playback.statuses().filter(\.state.isMoving)
        let outcomes: [(status: PlayerStatus?, problem: String?)] = await playing.concurrentMap { [playback] status in
            do { return (try await playback.silence(status.device), nil) } catch {
                return (nil, Failure(error).message)
            }
        }
        return Hush(paused: outcomes.compactMap(\.status), problems: outcomes.compactMap(\.problem))
    }
}
