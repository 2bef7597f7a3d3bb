/// The actions that Sonos adds to UPnP AV.
package enum SonosService {
    /// Queue and group actions, which live in the player's AVTransport.
    package enum Transport: String, UPnPService {
        case addURIToQueue = """
            AddURIToQueue(InstanceID, EnqueuedURI, EnqueuedURIMetaData, DesiredFirstTrackNumberEnqueued: ui4,
            EnqueueAsNext: boolean) -> FirstTrackNumberEnqueued: ui4, NumTracksAdded: ui4, NewQueueLength: ui4
            """
        case removeTrackFromQueue = "RemoveTrackFromQueue(InstanceID, ObjectID, UpdateID: ui4)"
        case reorderTracksInQueue = """
            ReorderTracksInQueue(InstanceID, StartingIndex: ui4, NumberOfTracks: ui4, InsertBefore: ui4, UpdateID: ui4)
            """
        case removeAllTracksFromQueue = "RemoveAllTracksFromQueue(InstanceID)"
        case becomeCoordinatorOfStandaloneGroup = "BecomeCoordinatorOfStandaloneGroup(InstanceID)"

        package static let declaration = ServiceDeclaration(
            .upnp, "AVTransport", Self.self, .of(.ui4, "A_ARG_TYPE_InstanceID"))
    }

    package enum ZoneGroupTopology: String, UPnPService {
        case getZoneGroupState = "GetZoneGroupState() -> ZoneGroupState"

        package static let declaration = ServiceDeclaration(
            .upnp, "ZoneGroupTopology", Self.self, .of(.string, "ZoneGroupState").evented)
    }

    package enum GroupRenderingControl: String, UPnPService {
        case getGroupVolume = "GetGroupVolume(InstanceID: ui4) -> CurrentVolume: GroupVolume"
        case snapshotGroupVolume = "SnapshotGroupVolume(InstanceID: ui4)"
        case setGroupVolume = "SetGroupVolume(InstanceID: ui4, DesiredVolume: GroupVolume)"

        package static let declaration = ServiceDeclaration(
            .upnp, "GroupRenderingControl", Self.self, [StateVariable("GroupVolume", .ui2, in: 0...100).evented])
    }
}
