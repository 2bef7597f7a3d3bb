/// The formats that a server sends or a renderer takes.
package enum ConnectionManager: String, UPnPService {
    case getProtocolInfo = "GetProtocolInfo() -> Source: SourceProtocolInfo, Sink: SinkProtocolInfo"
    case getCurrentConnectionIDs = "GetCurrentConnectionIDs() -> ConnectionIDs: CurrentConnectionIDs"
    case getCurrentConnectionInfo = """
        GetCurrentConnectionInfo(ConnectionID) -> RcsID: i4, AVTransportID: i4, ProtocolInfo,
        PeerConnectionManager: ConnectionManager, PeerConnectionID: ConnectionID, Direction, Status: ConnectionStatus
        """

    package static let declaration = ServiceDeclaration(
        .upnp, "ConnectionManager", Self.self,
        .of(.string, "SourceProtocolInfo SinkProtocolInfo CurrentConnectionIDs").evented,
        [
            StateVariable("A_ARG_TYPE_ConnectionID", .i4),
            StateVariable("A_ARG_TYPE_ConnectionManager"),
            StateVariable("A_ARG_TYPE_Direction", oneOf: ["Input", "Output"]),
            StateVariable(
                "A_ARG_TYPE_ConnectionStatus",
                oneOf: ["OK", "ContentFormatMismatch", "InsufficientBandwidth", "UnreliableChannel", "Unknown"]),
        ])
}
