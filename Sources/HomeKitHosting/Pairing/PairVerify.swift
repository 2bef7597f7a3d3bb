import HearthBase

/// Pair-verify, for one connection: each side proves who it is, and they agree on a secret.
struct PairVerify {
    let secret: [UInt8]
    private let ownKey: [UInt8]
    private let otherKey: [UInt8]
    private let stepKey: StepKey

    /// Begins with the controller's first message.
    init(_ message: TLV) throws {
        let own = try X25519Key()
        ownKey = own.publicKey
        otherKey = message[.publicKey] ?? []
        secret = try own.sharedSecret(with: otherKey)
        stepKey = try StepKey(secret, for: "Pair-Verify-Encrypt")
    }

    func greeting(from accessory: SavedAccessory) throws -> TLV {
        let id = Array(accessory.id.utf8)
        let signature = try accessory.key().signature(of: ownKey + id + otherKey)
        return [
            .publicKey: ownKey, .sealed: try stepKey.seal([.identifier: id, .signature: signature], as: "PV-Msg02"),
        ]
    }

    /// The one that has signed the controller's second message.
    func signer(of message: TLV, among controllers: [SavedController]) throws -> SavedController {
        let told = try stepKey.open(message[.sealed], as: "PV-Msg03")
        guard let controller = controllers.first(where: { Array($0.id.utf8) == told[.identifier] }),
            Ed25519Key.isValid(told[.signature] ?? [], of: otherKey + controller.id.utf8 + ownKey, by: controller.key)
        else { throw PairingError.authentication }
        return controller
    }
}
