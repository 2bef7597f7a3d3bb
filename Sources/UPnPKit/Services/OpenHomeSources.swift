import HearthBase

extension OpenHome {
    /// The queue that a player keeps itself.
    package enum Playlist: String, UPnPService {
        case play = "Play()"
        case pause = "Pause()"
        case stop = "Stop()"
        case next = "Next()"
        case previous = "Previous()"
        case setRepeat = "SetRepeat(Value: Repeat)"
        case `repeat` = "Repeat() -> Value: Repeat"
        case setShuffle = "SetShuffle(Value: Shuffle)"
        case shuffle = "Shuffle() -> Value: Shuffle"
        case seekSecondAbsolute = "SeekSecondAbsolute(Value: ui4)"
        case seekSecondRelative = "SeekSecondRelative(Value: i4)"
        case seekId = "SeekId(Value: Id)"
        case seekIndex = "SeekIndex(Value: ui4)"
        case transportState = "TransportState() -> Value: TransportState"
        case id = "Id() -> Value: Id"
        case tracksMax = "TracksMax() -> Value: TracksMax"
        case protocolInfo = "ProtocolInfo() -> Value: ProtocolInfo"
        case read = "Read(Id) -> Uri, Metadata"
        case readList = "ReadList(IdList) -> TrackList"
        case insert = "Insert(AfterId: Id, Uri, Metadata) -> NewId: Id"
        case deleteId = "DeleteId(Value: Id)"
        case deleteAll = "DeleteAll()"
        case idArray = "IdArray() -> Token: ui4, Array: IdArray"
        case idArrayChanged = "IdArrayChanged(Token: ui4) -> Value: boolean"

        package static let declaration = ServiceDeclaration(
            .openHome, "Playlist", Self.self,
            [StateVariable("TransportState", oneOf: transportStates), StateVariable("ProtocolInfo")].evented,
            .of(.boolean, "Repeat Shuffle").evented, .of(.ui4, "Id TracksMax").evented, .of(.base64, "IdArray").evented)
    }

    /// Presets, and any one stream.
    package enum Radio: String, UPnPService {
        case play = "Play()"
        case pause = "Pause()"
        case stop = "Stop()"
        case seekSecondAbsolute = "SeekSecondAbsolute(Value: ui4)"
        case seekSecondRelative = "SeekSecondRelative(Value: i4)"
        case channel = "Channel() -> Uri, Metadata"
        case setChannel = "SetChannel(Uri, Metadata)"
        case id = "Id() -> Value: Id"
        case setId = "SetId(Value: Id, Uri)"
        case read = "Read(Id) -> Metadata"
        case readList = "ReadList(IdList) -> ChannelList"
        case transportState = "TransportState() -> Value: TransportState"
        case idArray = "IdArray() -> Token: ui4, Array: IdArray"
        case idArrayChanged = "IdArrayChanged(Token: ui4) -> Value: boolean"
        case channelsMax = "ChannelsMax() -> Value: ChannelsMax"
        case protocolInfo = "ProtocolInfo() -> Value: ProtocolInfo"

        package static let declaration = ServiceDeclaration(
            .openHome, "Radio", Self.self,
            [StateVariable("TransportState", oneOf: transportStates), StateVariable("IdArray", .base64)].evented,
            .of(.string, "Uri Metadata ProtocolInfo").evented, .of(.ui4, "Id ChannelsMax").evented)
    }

    /// One set of controls for whichever source is current.
    package enum Transport: String, UPnPService {
        case playAs = "PlayAs(Mode, Command)"
        case play = "Play()"
        case pause = "Pause()"
        case stop = "Stop()"
        case skipNext = "SkipNext()"
        case skipPrevious = "SkipPrevious()"
        case setRepeat = "SetRepeat(Repeat)"
        case setShuffle = "SetShuffle(Shuffle)"
        case `repeat` = "Repeat() -> Repeat"
        case shuffle = "Shuffle() -> Shuffle"
        case seekSecondAbsolute = "SeekSecondAbsolute(StreamId, SecondAbsolute: ui4)"
        case seekSecondRelative = "SeekSecondRelative(StreamId, SecondRelative: i4)"
        case transportState = "TransportState() -> State: TransportState"
        case modes = "Modes() -> Modes"
        case streamId = "StreamId() -> StreamId"
        case modeInfo = "ModeInfo() -> CanSkipNext, CanSkipPrevious, CanRepeat, CanShuffle"
        case streamInfo = "StreamInfo() -> StreamId, CanSeek, CanPause"

        package static let declaration = ServiceDeclaration(
            .openHome, "Transport", Self.self,
            [StateVariable("TransportState", oneOf: transportStates + ["Waiting"]), StateVariable("Modes")].evented,
            .of(.boolean, "CanSkipNext CanSkipPrevious CanRepeat CanShuffle CanSeek CanPause Repeat Shuffle").evented,
            .of(.ui4, "StreamId").evented)
    }

    /// The leader of a Songcast group.
    package enum Sender: String, UPnPService {
        case metadata = "Metadata() -> Value: Metadata"

        package static let declaration = ServiceDeclaration(
            .openHome, "Sender", Self.self, .of(.string, "Metadata").evented)
    }

    /// A follower in a Songcast group.
    package enum Receiver: String, UPnPService {
        case setSender = "SetSender(Uri, Metadata)"
        case sender = "Sender() -> Uri, Metadata"
        case play = "Play()"
        case stop = "Stop()"
        case transportState = "TransportState() -> Value: TransportState"

        package static let declaration = ServiceDeclaration(
            .openHome, "Receiver", Self.self, .of(.string, "Uri Metadata TransportState").evented)
    }
}
