import HearthBase
import HearthNet

/// A service that this process offers: its declaration, what its actions do, and its events.
package struct HostedService: Sendable {
    package struct Paths: Sendable {
        package let scpd: String
        package let control: String
        package let events: String

        package init(scpd: String, control: String, events: String) {
            self.scpd = scpd
            self.control = control
            self.events = events
        }
    }

    /// The largest call that is taken. It has room for metadata with a cover in it.
    package static let callBytes = 512 << 10

    private typealias Perform = @Sendable (ActionCall) async throws -> [any UPnPValue]

    /// Set only to imitate another product. Otherwise the paths derive from the device's.
    package var paths: Paths?
    /// Puts right what a client is known to get wrong, before the arguments of the named action are checked.
    package var mend: (@Sendable (_ action: String, inout SOAPArguments) -> Void)?

    let declaration: ServiceDeclaration
    let events: EventPublisher
    private(set) var variables: [StateVariable] = []
    private(set) var actions: [ActionSignature] = []
    private var handlers: [String: (signature: ActionSignature, perform: Perform)] = [:]

    /// - Parameter perform: Returns the action's outputs in wire order, or throws a `UPnPFault`.
    package init<Action: UPnPService>(
        _ service: Action.Type, events: EventPublisher = EventPublisher(),
        perform: @escaping @Sendable (Action, ActionCall) async throws -> [any UPnPValue]
    ) {
        declaration = Action.declaration
        self.events = events
        add(service, perform: perform)
    }

    /// Adds a vendor's further actions to the service.
    package mutating func add<Action: UPnPService>(
        _ service: Action.Type, perform: @escaping @Sendable (Action, ActionCall) async throws -> [any UPnPValue]
    ) {
        variables += Action.declaration.variables.filter { new in !variables.contains { $0.name == new.name } }
        actions += Action.declaration.actions
        for action in Action.allCases { handlers[action.name] = (action.signature, { try await perform(action, $0) }) }
    }

    /// Answers a request to the control URL.
    package func control(_ request: HTTPRequest) async -> HTTPResponse {
        // A web page cannot add this header to a request for another site, so it cannot call an action either.
        guard let header = request.headers["SOAPACTION"] else {
            return HTTPResponse(400, text: "A call needs a SOAPACTION header.")
        }
        do {
            return Self.reply(200, try await answer(request, header: header))
        } catch {
            return Self.reply(500, SOAP.fault(error as? UPnPFault ?? Self.fault(for: error)))
        }
    }

    /// A failure of this machine may name a path, which is not for the network to know.
    private static func fault(for error: any Error) -> UPnPFault {
        let failure = Failure(error)
        guard failure.kind == .system || failure.kind == .unavailable else {
            return UPnPFault(501, failure.description)
        }
        if !Task.isCancelled { Log.complain("An action failed: \(failure)") }
        return UPnPFault(501, "The hub cannot do that just now, and its log says why")
    }

    private func answer(_ request: HTTPRequest, header: String) async throws -> [UInt8] {
        // The caller gets the same fault whatever is wrong with the XML.
        guard let call = try? await computing(size: request.body.count, { try SOAP.parseRequest(request.body) }) else {
            throw UPnPFault(402, "The body is not a SOAP call")
        }
        let named = header.filter { $0 != "\"" }.split(once: "#")?.after.trimmed
        guard let (signature, perform) = handlers[call.action], named == call.action else {
            throw UPnPFault.invalidAction
        }

        var arguments = call.arguments
        mend?(call.action, &arguments)
        let outputs = try await perform(ActionCall(signature, arguments: arguments, request: request))
        guard outputs.count == signature.outputs.count else { throw UPnPFault.actionFailed }
        if let name = signature.outputs.first?.name, let document = outputs.first as? EscapedDocument {
            let rest = SOAPArguments(zip(signature.outputs, outputs).dropFirst().map { ($0.name, $1.upnpText) })
            return SOAP.response(
                call.action, serviceType: declaration.type, document: (name, document), arguments: rest)
        }
        let results = zip(signature.outputs, outputs).map { ($0.name, $1.upnpText) }
        return try await computing(size: results.reduce(0) { $0 + $1.1.utf8.count }, small: 1 << 20) {
            SOAP.response(call.action, serviceType: declaration.type, arguments: SOAPArguments(results))
        }
    }

    private static func reply(_ status: Int, _ body: [UInt8]) -> HTTPResponse {
        HTTPResponse(status, headers: ["Content-Type": SOAP.contentType, "EXT": ""], body: .bytes(body))
    }
}
