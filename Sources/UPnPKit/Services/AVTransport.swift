/// What a renderer plays, and how.
package enum AVTransport: String, UPnPService {
    case setAVTransportURI = """
        SetAVTransportURI(InstanceID, CurrentURI: AVTransportURI, CurrentURIMetaData: AVTransportURIMetaData)
        """
    case setNextAVTransportURI = """
        SetNextAVTransportURI(InstanceID, NextURI: NextAVTransportURI, NextURIMetaData: NextAVTransportURIMetaData)
        """
    case getMediaInfo = """
        GetMediaInfo(InstanceID) -> NrTracks: NumberOfTracks, MediaDuration: CurrentMediaDuration,
        CurrentURI: AVTransportURI, CurrentURIMetaData: AVTransportURIMetaData, NextURI: NextAVTransportURI,
        NextURIMetaData: NextAVTransportURIMetaData, PlayMedium: PlaybackStorageMedium,
        RecordMedium: RecordStorageMedium, WriteStatus: RecordMediumWriteStatus
        """
    case getTransportInfo = """
        GetTransportInfo(InstanceID) -> CurrentTransportState: TransportState,
        CurrentTransportStatus: TransportStatus, CurrentSpeed: TransportPlaySpeed
        """
    case getPositionInfo = """
        GetPositionInfo(InstanceID) -> Track: CurrentTrack, TrackDuration: CurrentTrackDuration,
        TrackMetaData: CurrentTrackMetaData, TrackURI: CurrentTrackURI, RelTime: RelativeTimePosition,
        AbsTime: AbsoluteTimePosition, RelCount: RelativeCounterPosition, AbsCount: AbsoluteCounterPosition
        """
    case getDeviceCapabilities = """
        GetDeviceCapabilities(InstanceID) -> PlayMedia: PossiblePlaybackStorageMedia,
        RecMedia: PossibleRecordStorageMedia, RecQualityModes: PossibleRecordQualityModes
        """
    case getTransportSettings = """
        GetTransportSettings(InstanceID) -> PlayMode: CurrentPlayMode, RecQualityMode: CurrentRecordQualityMode
        """
    case getCurrentTransportActions = "GetCurrentTransportActions(InstanceID) -> Actions: CurrentTransportActions"
    case stop = "Stop(InstanceID)"
    case play = "Play(InstanceID, Speed: TransportPlaySpeed)"
    case pause = "Pause(InstanceID)"
    case seek = "Seek(InstanceID, Unit: SeekMode, Target: SeekTarget)"
    case next = "Next(InstanceID)"
    case previous = "Previous(InstanceID)"
    case setPlayMode = "SetPlayMode(InstanceID, NewPlayMode: CurrentPlayMode)"
    /// Our own addition, since the standard can say only that an error occurred.
    case getErrorReason = "X_GetErrorReason(InstanceID) -> Reason: X_ErrorReason"
    /// Our own addition: the position in seconds, to the microsecond, or nothing unless it is playing.
    case getExactPosition = "X_GetExactPosition(InstanceID) -> Position: A_ARG_TYPE_ExactPosition"

    package static let declaration = ServiceDeclaration(
        .upnp, "AVTransport", Self.self,
        [
            StateVariable("LastChange").evented,
            StateVariable(
                "TransportState", oneOf: ["STOPPED", "PLAYING", "PAUSED_PLAYBACK", "TRANSITIONING", "NO_MEDIA_PRESENT"]),
            StateVariable("TransportStatus", oneOf: ["OK", "ERROR_OCCURRED"]),
            StateVariable("TransportPlaySpeed", oneOf: ["1"], else: 717),
            StateVariable("CurrentPlayMode", oneOf: ["NORMAL", "REPEAT_ONE", "REPEAT_ALL", "SHUFFLE"], else: 712),
            StateVariable("PlaybackStorageMedium", oneOf: ["NONE", "NETWORK"]),
            StateVariable("A_ARG_TYPE_SeekMode", oneOf: ["REL_TIME", "ABS_TIME", "TRACK_NR"], else: 710),
        ],
        .of(.ui4, "A_ARG_TYPE_InstanceID NumberOfTracks CurrentTrack"),
        .of(.i4, "RelativeCounterPosition AbsoluteCounterPosition"),
        .of(
            .string,
            """
            AVTransportURI AVTransportURIMetaData NextAVTransportURI NextAVTransportURIMetaData CurrentTrackURI
            CurrentTrackMetaData CurrentTrackDuration CurrentMediaDuration RelativeTimePosition AbsoluteTimePosition
            CurrentTransportActions PossiblePlaybackStorageMedia PossibleRecordStorageMedia RecordStorageMedium
            PossibleRecordQualityModes RecordMediumWriteStatus CurrentRecordQualityMode A_ARG_TYPE_SeekTarget
            X_ErrorReason A_ARG_TYPE_ExactPosition
            """))
}
