import HearthBase
import MediaModel

/// Something that has changed. Devices are given by their ids. The API gives each event its name and its JSON.
package enum HubEvent: Sendable {
    case device(DeviceSummary)
    case deviceRemoved(id: String)

    case playback(PlayerStatus)
    case queueChanged(device: String)
    /// The groups after a change that was made through the hub.
    case groups([RoomGroup])
    /// A room reported that it has joined or left a group.
    case roomMoved(device: String)
    case stations([Station])
    case progressChanged, favouritesChanged, historyChanged, sleepTimersChanged, alarmsChanged

    case remote(device: String, RemoteState)
    case listening(ListeningStatus)
    /// Relaying a screen failed, as when its owner says no.
    case screenFailed(device: String, code: String, Failure)
    /// Someone has asked to watch a screen that is shared through the hub, or has come or gone.
    case screenViewersChanged(device: String)

    case scan(ScanStatus)
    case ownLibraryChanged(updateID: UInt32)
    case playlistsChanged(updateID: UInt32)
    case libraryChanged(device: String)

    /// A room has become a speaker for phones, or a device an accessory of their home app, or one has changed.
    case receiversChanged, accessoriesChanged
    case tokensChanged
}
