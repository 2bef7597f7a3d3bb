import HearthBase
import Testing

@testable import HomeKitHosting

@Suite final class PairSetupTests {
    private var setup = PairSetup()
    private var saved = SavedAccessory.sample
    private var now = ContinuousClock.now

    private func send(_ message: TLV, on connection: Int = 1) throws -> TLV {
        try setup.answer(message, from: connection, for: &saved, at: now)
    }

    /// Returns the session's key.
    @discardableResult
    private func prove(_ code: String, on connection: Int = 1) throws -> [UInt8] {
        let greeting = try send([.state: [1], .method: [0]], on: connection)
        let proof = try Proof(code: code, salt: greeting[.salt] ?? [], other: greeting[.publicKey] ?? [])
        _ = try send([.state: [3], .publicKey: proof.publicKey, .proof: proof.bytes], on: connection)
        return proof.key
    }

    private func keys(under sessionKey: [UInt8], signedBy signer: String = "admin") throws -> TLV {
        let key = try Phone.key(of: "admin").publicKey
        let signed = try StepKey(sessionKey, for: "Pair-Setup-Controller-Sign").bytes + "admin".utf8 + key
        let told: TLV = [
            .identifier: Array("admin".utf8), .publicKey: key,
            .signature: try Phone.key(of: signer).signature(of: signed),
        ]
        return [.state: [5], .sealed: try StepKey(sessionKey, for: "Pair-Setup-Encrypt").seal(told, as: "PS-Msg05")]
    }

    @Test func itPairsOnceAndOnlyWithTheOwnerOfTheKey() throws {
        #expect(throws: PairingError.authentication) {
            try self.send(self.keys(under: self.prove(self.saved.code), signedBy: "x"))
        }
        #expect(saved.controllers.isEmpty)
        _ = try send(keys(under: prove(saved.code)))
        #expect(saved.controllers.map(\.isAdmin) == [true] && setup.isUnderWay)
        setup.noteAnswerSent(to: 1)
        #expect(!setup.isUnderWay)
        #expect(throws: PairingError.alreadyPaired) { try self.prove(self.saved.code) }
    }

    @Test func noStepCanBeSkippedOrTakenOver() throws {
        #expect(throws: PairingError.unknown) { try self.send(self.keys(under: [0])) }
        let keys = try keys(under: prove(saved.code))
        #expect(throws: PairingError.unknown) { try self.send(keys, on: 2) }
        #expect(throws: PairingError.busy) { try self.prove(self.saved.code, on: 2) }
        now += PairSetup.turnLength
        try prove(saved.code, on: 2)
        #expect(throws: PairingError.unknown) { try self.send(keys) }
    }

    @Test func afterTooManyWrongCodesEvenTheRightOneIsRefused() throws {
        saved.wrongCodes = PairSetup.mostWrongCodes - 1
        #expect(throws: PairingError.authentication) { try self.prove("111-22-334") }
        #expect(throws: PairingError.tooManyTries) { try self.prove(self.saved.code) }
    }

    @Test(arguments: [[], [0], Modulus.prime3072.bytes])
    func aKeyThatNeedsNoCodeIsRefused(publicKey: [UInt8]) throws {
        let srp = try SRP.drawn(for: saved.code)
        let hash = { (bytes: [UInt8]) in Digest.sha512(bytes) }
        let opening = zip(hash(Modulus.prime3072.bytes), hash([5])).map { $0 ^ $1 } + hash(Array("Pair-Setup".utf8))
        let proof = hash(opening + srp.salt + publicKey.drop { $0 == 0 } + srp.publicKey + hash([]))
        #expect(try srp.check(proof: proof, publicKey: publicKey) == nil)
    }

    @Test(arguments: [true, false])
    func aProofPassesWithOrWithoutLeadingZeros(dropsZeros: Bool) throws {
        let srp = try SRP(code: saved.code, salt: Array(1...16), secret: Array(1...32))
        // The key of so small a secret is short.
        let proof = try Proof(
            code: saved.code, salt: srp.salt, other: srp.publicKey, secret: [9], dropsZeros: dropsZeros)
        #expect(proof.publicKey.first == 0)
        #expect(try srp.check(proof: proof.bytes, publicKey: proof.publicKey)?.key == proof.key)
    }

    @Test func pairingsAreLimitedAndEndWithTheLastAdmin() throws {
        var controllers = [SavedController(id: "admin", publicKey: "", isAdmin: true)]
        func add(_ id: String, key: [UInt8] = Array(1...32), by asker: String = "admin") throws {
            let message: TLV = [
                .state: [1], .method: [3], .identifier: Array(id.utf8), .publicKey: key, .permissions: [0],
            ]
            _ = try Pairings.answer(message, from: asker, controllers: &controllers)
        }
        for number in 1..<Pairings.mostControllers { try add("guest \(number)") }
        #expect(throws: PairingError.full) { try add("another") }
        #expect(throws: PairingError.authentication) { try add("guest 1", by: "guest 1") }
        #expect(throws: PairingError.unknown) { try add("guest 1", key: Array(2...33)) }
        _ = try Pairings.answer(
            [.state: [1], .method: [4], .identifier: Array("admin".utf8)], from: "admin", controllers: &controllers)
        #expect(controllers.isEmpty)
    }
}
