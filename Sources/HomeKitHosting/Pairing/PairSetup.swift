import HearthBase

/// Pair-setup, for one accessory: a controller that knows the code becomes its first admin. One may try at a time.
struct PairSetup {
    static let mostWrongCodes = 100
    /// How long a controller that has begun keeps others out.
    static let turnLength = Duration.seconds(60)

    private enum Stage {
        case awaitingProof(SRP)
        case awaitingKeys(sessionKey: [UInt8])
        case done
    }

    private var turn: (connection: Int, since: ContinuousClock.Instant, stage: Stage)?

    /// True until the last answer has been sent. iOS gives up on an accessory that says before then that it is paired.
    var isUnderWay: Bool { turn != nil }

    mutating func noteAnswerSent(to connection: Int) { if case .done = turn?.stage { endTurn(of: connection) } }
    mutating func endTurn(of connection: Int) { if turn?.connection == connection { turn = nil } }

    /// The answer, less its state. A refusal may have changed `accessory` too.
    mutating func answer(
        _ message: TLV, from connection: Int, for accessory: inout SavedAccessory, at now: ContinuousClock.Instant
    ) throws -> TLV {
        let stage = turn?.connection == connection ? turn.take()?.stage : nil
        guard accessory.controllers.isEmpty else { throw PairingError.alreadyPaired }
        switch (message.number(.state), stage) {
        case (1, _):
            guard accessory.wrongCodes < Self.mostWrongCodes else { throw PairingError.tooManyTries }
            if let turn, turn.since.duration(to: now) < Self.turnLength { throw PairingError.busy }
            guard [0, 1].contains(message.number(.method)) else { throw PairingError.unknown }
            let srp = try SRP.drawn(for: accessory.code)
            turn = (connection, now, .awaitingProof(srp))
            return [.salt: srp.salt, .publicKey: srp.publicKey]
        case (3, .awaitingProof(let srp)):
            // A code is wrong until it has paired. So if the count cannot be saved, no answer tells right from wrong.
            accessory.wrongCodes += 1
            guard let session = try srp.check(proof: message[.proof] ?? [], publicKey: message[.publicKey] ?? []) else {
                throw PairingError.authentication
            }
            turn = (connection, now, .awaitingKeys(sessionKey: session.key))
            return [.proof: session.proof]
        case (5, .awaitingKeys(let sessionKey)):
            let answer = try Self.exchangeKeys(message, sessionKey: sessionKey, for: &accessory)
            turn = (connection, now, .done)
            return answer
        default: throw PairingError.unknown
        }
    }

    private static func exchangeKeys(_ message: TLV, sessionKey: [UInt8], for accessory: inout SavedAccessory) throws
        -> TLV
    {
        let stepKey = try StepKey(sessionKey, for: "Pair-Setup-Encrypt")
        let told = try stepKey.open(message[.sealed], as: "PS-Msg05")
        let controller = try SavedController(told, isAdmin: true)
        let signed =
            try StepKey(sessionKey, for: "Pair-Setup-Controller-Sign").bytes + controller.id.utf8 + controller.key
        guard Ed25519Key.isValid(told[.signature] ?? [], of: signed, by: controller.key) else {
            throw PairingError.authentication
        }

        let (id, key) = try (Array(accessory.id.utf8), accessory.key())
        let signature = try key.signature(
            of: StepKey(sessionKey, for: "Pair-Setup-Accessory-Sign").bytes + id + key.publicKey)
        let sealed = try stepKey.seal(
            [.identifier: id, .publicKey: key.publicKey, .signature: signature], as: "PS-Msg06")
        accessory.controllers = [controller]
        accessory.wrongCodes = 0
        return [.sealed: sealed]
    }
}
