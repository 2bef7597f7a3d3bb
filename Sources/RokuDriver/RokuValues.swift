import HearthBase
import HubCore
import RokuKit

// The kit's values in the hub's terms.

extension RemoteApp {
    init(_ app: RokuApp) { self.init(id: app.id, name: app.name, isInput: app.isInput) }
}

extension RemoteChannel {
    init(_ channel: TVChannel) {
        self.init(number: channel.number, name: channel.name)
        program = channel.program
        signalStrength = channel.signalStrength
    }
}

extension PlaybackState {
    init(_ state: MediaPlayer.State) {
        switch state {
        case .playing: self = .playing
        case .paused: self = .paused
        case .buffering: self = .buffering
        case .stopped: self = .stopped
        }
    }
}

extension RemoteState {
    init(_ roku: RokuState) {
        self.init(power: roku.power == .on ? .on : .standby)
        app = roku.screen?.app.map(RemoteApp.init)
        if roku.power == .on, roku.screen == nil { appIsUnknown = true }
        screensaver = roku.screen?.screensaver
        channel = roku.channel.map(RemoteChannel.init)
        volume = roku.volume
        muted = roku.isMuted
        isTV = roku.isTV
        canFindRemote = roku.canFindRemote
        canListen = roku.canListen
        playback = roku.player.map {
            Playback(state: PlaybackState($0.state), position: $0.position?.inSeconds, duration: $0.duration?.inSeconds)
        }
        textField = roku.textField.map {
            // Every paired browser sees this state, so a password stays out of it.
            TextField(
                text: $0.isMasked == true ? "" : $0.text, maximumLength: $0.maximumLength, masked: $0.isMasked == true)
        }
    }
}

extension RokuKey: KeyNames {
    package static func knows(_ name: String) -> Bool { RokuKey(name: name) != nil }

    /// The key of that name, or an error that suggests one.
    init(checking name: String) throws {
        guard let key = RokuKey(name: name) else { throw Failure.unknownKey(name, among: Self.names) }
        self = key
    }
}
