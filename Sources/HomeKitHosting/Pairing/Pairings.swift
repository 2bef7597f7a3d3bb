import HearthBase

/// `/pairings`, by which an admin lets the rest of a household in and out.
enum Pairings {
    static let mostControllers = 32

    private enum Method: UInt8 { case add = 3, remove, list }

    /// The answer, less its state.
    static func answer(_ message: TLV, from asker: String, controllers: inout [SavedController]) throws -> TLV {
        guard controllers.contains(where: { $0.id == asker && $0.isAdmin }) else { throw PairingError.authentication }
        guard message.number(.state) == 1, let method = message.number(.method).flatMap(Method.init) else {
            throw PairingError.unknown
        }
        switch method {
        case .add: try add(SavedController(message, isAdmin: message.number(.permissions) == 1), to: &controllers)
        case .remove: controllers.removeAll { Array($0.id.utf8) == message[.identifier] }
        case .list:
            let entries = controllers.map { controller -> TLV in
                [
                    .identifier: Array(controller.id.utf8), .publicKey: controller.key,
                    .permissions: [controller.isAdmin ? 1 : 0],
                ]
            }
            let separator: TLV = [.separator: []]
            return TLV(items: Array(entries.map(\.items).joined(separator: separator.items)))
        }
        // Without an admin, nobody could ever remove the others.
        if !controllers.contains(where: \.isAdmin) { controllers = [] }
        return [:]
    }

    private static func add(_ controller: SavedController, to controllers: inout [SavedController]) throws {
        if let index = controllers.firstIndex(where: { $0.id == controller.id }) {
            guard controllers[index].key == controller.key else { throw PairingError.unknown }
            controllers[index] = controller
        } else {
            guard controllers.count < mostControllers else { throw PairingError.full }
            controllers.append(controller)
        }
    }
}

extension SavedController {
    private static let idBytes = 1...64

    init(_ message: TLV, isAdmin: Bool) throws(PairingError) {
        guard let id = message[.identifier].flatMap({ String(validating: $0, as: UTF8.self) }),
            Self.idBytes.contains(id.utf8.count), let key = message[.publicKey], key.count == Ed25519Key.size
        else { throw .unknown }
        self.init(id: id, publicKey: key.base64, isAdmin: isAdmin)
    }

    var key: [UInt8] { [UInt8](base64: publicKey) ?? [] }
}
