import FoundationEssentials

/// Where the desktop's session bus is, or nil outside a desktop. GIO's own lookup is not used, since it may launch one.
var sessionBusAddress: String? {
    let environment = ProcessInfo.processInfo.environment
    let socket = environment["XDG_RUNTIME_DIR"].map { $0 + "/bus" }
    return environment["DBUS_SESSION_BUS_ADDRESS"]
        ?? socket.flatMap { FileManager.default.fileExists(atPath: $0) ? "unix:path=\($0)" : nil }
}
