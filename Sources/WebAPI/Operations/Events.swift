import HearthBase
import HubCore
import MediaModel

/// The events of `GET /events`: each one's name and JSON, declared once for the stream and for OpenAPI.
enum Events {
    struct Kind<Payload: Message>: AnyEventKind {
        let name: String
        let summary: String
        var payloadType: any Decodable.Type { Payload.self }

        init(_ name: String, _ summary: String) {
            self.name = name
            self.summary = summary
        }

        fileprivate func callAsFunction(_ payload: Payload) throws -> (name: String, json: [UInt8]) {
            (name, try JSON.encode(payload))
        }
    }

    struct Removal: Message { let id: String }
    struct AboutDevice: Message { let device: String }
    struct Update: Message { let updateID: UInt32 }

    struct PlaybackNews: Message {
        let device: String
        let status: PlayerStatus
    }

    struct RemoteNews: Message {
        let device: String
        let state: RemoteState
    }

    struct ScreenTrouble: Message {
        let id: String
        /// That of the request which has failed.
        let code: String
        let error: Failure
    }

    static let device = Kind<DeviceSummary>("device", "A device was found, or has changed")
    static let deviceRemoved = Kind<Removal>("device-removed", "A device has left the list")
    static let playback = Kind<PlaybackNews>("playback", "A player's status has changed, other than by playing on")
    static let queue = Kind<AboutDevice>("queue", "A player's queue has changed")
    static let groups = Kind<[RoomGroup]>("rooms", "The groups, after a change that was made through the hub")
    static let roomMoved = Kind<AboutDevice>("rooms", "A room has joined or left a group")
    static let stations = Kind<[Station]>("stations", "The saved stations, after a change")
    static let progress = Kind<Nothing>("progress", "A resume point has moved on, or a watched mark has changed")
    static let favourites = Kind<Nothing>("favourites", "The favourites have changed")
    static let history = Kind<Nothing>("history", "What was lately played has changed")
    static let sleepTimers = Kind<Nothing>("sleep-timers", "A sleep timer was set, or has ended")
    static let alarms = Kind<Nothing>("alarms", "An alarm has changed, or has rung")
    static let remote = Kind<RemoteNews>("remote", "A TV's state has changed")
    static let listening = Kind<ListeningStatus>("listening", "A TV's listeners or its lip sync have changed")
    static let screen = Kind<ScreenTrouble>("screen", "Relaying a screen has failed")
    static let screenViewers = Kind<AboutDevice>(
        "screen-viewers", "The viewers or players of a received screen have changed")
    static let scan = Kind<ScanStatus>("scan", "The scan of the shared folders has moved on")
    static let library = Kind<Update>("library", "The hub's own library has changed")
    static let playlists = Kind<Update>("playlists", "A saved playlist has changed")
    static let libraryChanged = Kind<AboutDevice>("library-changed", "A library that was browsed has changed")
    static let airPlay = Kind<Nothing>("airplay", "The AirPlay speakers have changed")
    static let homeKit = Kind<Nothing>("homekit", "The devices in Apple Home have changed")
    static let tokens = Kind<Nothing>("tokens", "A browser or a script was paired, or its token revoked")
    static let heartbeat = Kind<Nothing>("heartbeat", "Sent at once and then every 5 s")

    static let all: [any AnyEventKind] = [
        device, deviceRemoved, playback, queue, groups, roomMoved, stations, remote, listening, screen, screenViewers,
        scan, library, playlists, libraryChanged, tokens, progress, favourites, history, sleepTimers, alarms, airPlay,
        homeKit, heartbeat,
    ]

    static func wireForm(of event: HubEvent) throws -> (name: String, json: [UInt8]) {
        switch event {
        case .device(let summary): try device(summary)
        case .deviceRemoved(let id): try deviceRemoved(Removal(id: id))
        case .playback(let status): try playback(PlaybackNews(device: status.device, status: status))
        case .queueChanged(let id): try queue(AboutDevice(device: id))
        case .groups(let all): try groups(all)
        case .roomMoved(let id): try roomMoved(AboutDevice(device: id))
        case .stations(let all): try stations(all)
        case .progressChanged: try progress(Nothing())
        case .favouritesChanged: try favourites(Nothing())
        case .historyChanged: try history(Nothing())
        case .sleepTimersChanged: try sleepTimers(Nothing())
        case .alarmsChanged: try alarms(Nothing())
        case .remote(let id, let state): try remote(RemoteNews(device: id, state: state))
        case .listening(let status): try listening(status)
        case .screenFailed(let id, let code, let failure): try screen(ScreenTrouble(id: id, code: code, error: failure))
        case .screenViewersChanged(let id): try screenViewers(AboutDevice(device: id))
        case .scan(let status): try scan(status)
        case .ownLibraryChanged(let id): try library(Update(updateID: id))
        case .playlistsChanged(let id): try playlists(Update(updateID: id))
        case .libraryChanged(let id): try libraryChanged(AboutDevice(device: id))
        case .receiversChanged: try airPlay(Nothing())
        case .accessoriesChanged: try homeKit(Nothing())
        case .tokensChanged: try tokens(Nothing())
        }
    }
}

protocol AnyEventKind: Sendable {
    var name: String { get }
    var summary: String { get }
    var payloadType: any Decodable.Type { get }
}
