import HearthBase
import Synchronization
import UPnPKit

/// The formats that a player lists, asked for once.
final class SinkList: Sendable {
    private let ask: @Sendable () async throws -> [ProtocolInfo]
    private let room = Budget.deviceStates.claim(for: "")
    private let known = Mutex<[ProtocolInfo]?>(nil)

    init(asking ask: @escaping @Sendable () async throws -> [ProtocolInfo]) { self.ask = ask }

    convenience init(of device: DeviceDescription) { self.init { try await Self.fetch(from: device) } }

    /// From the ConnectionManager beside the device's AVTransport: an embedded server has one too.
    static func fetch(from device: DeviceDescription) async throws -> [ProtocolInfo] {
        let manager = device.device(offering: AVTransport.self).flatMap {
            RemoteService(ConnectionManager.self, of: $0)
        }
        return ProtocolInfo.list(try await manager?.call(ConnectionManager.getProtocolInfo)["Sink"] ?? "")
    }

    /// Empty if the player does not tell.
    func entries() async -> [ProtocolInfo] {
        if let entries = known.withLock({ $0 }) { return entries }
        let entries = await attempt("Asking for a player's formats", ask)
        let size = entries?.reduce(0) { $0 + $1.description.utf8.count + MemoryLayout<ProtocolInfo>.stride } ?? 0
        if attempt("Keeping a player's formats", { try room.resize(to: size) }) != nil {
            known.withLock { $0 = entries }
        }
        return entries ?? []
    }
}
