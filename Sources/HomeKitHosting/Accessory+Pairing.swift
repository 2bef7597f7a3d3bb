import HearthBase
import HearthNet

extension Accessory {
    func setUpPairing(_ request: HTTPRequest, on number: Int) throws -> Reply {
        try step(request) { message in
            var advanced = setup
            // If it cannot be saved, the controller must begin again.
            setup.endTurn(of: number)
            // A wrong code is counted although it is refused.
            let outcome = try store.edit(id) { saved in
                Result { try advanced.answer(message, from: number, for: &saved, at: .now) }
            }
            setup = advanced
            return try outcome.get()
        }
    }

    func verifyPairing(_ request: HTTPRequest, on number: Int) throws -> Reply {
        var secret: [UInt8]?
        var reply = try step(request) { message in
            let saved = try store.accessory(id)
            switch (message.number(.state), connections[number]?.verifying.take()) {
            case (1, _):
                let verifying = try PairVerify(message)
                connections[number]?.verifying = verifying
                return try verifying.greeting(from: saved)
            case (3, let verifying?):
                let controller = try verifying.signer(of: message, among: saved.controllers)
                connections[number]?.controller = controller.id
                secret = verifying.secret
                return [:]
            default: throw PairingError.unknown
            }
        }
        reply.sessionSecret = secret
        return reply
    }

    func editPairings(_ request: HTTPRequest, for controller: String) throws -> Reply {
        try step(request) { message in
            try store.edit(id) { try Pairings.answer(message, from: controller, controllers: &$0.controllers) }
        }
    }

    /// Answers a message of pairing with the next state, and with what `answer` gives or throws.
    private func step(_ request: HTTPRequest, answer: (TLV) throws -> TLV) throws -> Reply {
        guard let message = attempt("Reading a message of pairing", { try TLV(parsing: request.body) }),
            let state = message.number(.state), state < .max
        else { return try Reply(.badRequest, .badValue) }
        var reply: TLV = [.state: [state + 1]]
        do { reply.items += try answer(message).items } catch {
            Log.detail("Step \(state) of \(request.path) was refused: \(error)")
            let refusal: TLV = [.error: [(error as? PairingError ?? .unknown).rawValue]]
            reply.items += refusal.items
        }
        return Reply(reply)
    }
}
