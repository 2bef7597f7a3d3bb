import HearthBase
import HearthNet

/// One service of a device on the network.
package struct RemoteService: Sendable {
    package let endpoint: DeviceDescription.Service

    package init(_ endpoint: DeviceDescription.Service) { self.endpoint = endpoint }

    package init?(_ service: (some UPnPService).Type, of device: DeviceDescription) {
        guard let endpoint = device.service(service) else { return nil }
        self.init(endpoint)
    }

    /// Calls a declared action with its values in wire order.
    @discardableResult
    package func call(_ action: some UPnPService, _ values: any UPnPValue...) async throws -> SOAPArguments {
        let arguments = SOAPArguments(action.arguments(values))
        let isQuery = !action.signature.outputs.isEmpty && !["Insert", "AddURIToQueue"].contains(action.name)
        // A TV may fetch and probe the media before it answers a command, and a search may read a whole library.
        let isQuick = isQuery && !["Browse", "Search"].contains(action.name)
        let isList = ["Browse", "Search", "ReadList"].contains(action.name)
        return try await call(
            named: action.name, arguments, timeout: .seconds(isQuick ? 5 : 30), mayRepeat: isQuery,
            sizeLimit: isList ? Limits.pageBytes : Limits.replyBytes)
    }

    /// Calls any action.
    /// - Parameter mayRepeat: Whether it is harmless for the call to arrive twice, which allows a kept connection.
    /// - Throws: A `Failure`, which for a fault has its `code`.
    package func call(
        named action: String, _ arguments: SOAPArguments, timeout: Duration = .seconds(30), mayRepeat: Bool = false,
        sizeLimit: Int = Limits.pageBytes
    ) async throws -> SOAPArguments {
        var call = HTTPCall(
            "POST", endpoint.controlURL,
            headers: [
                "Content-Type": SOAP.contentType, "SOAPACTION": SOAP.actionHeader(action, serviceType: endpoint.urn),
            ],
            body: SOAP.request(action, serviceType: endpoint.urn, arguments: arguments), timeout: timeout)
        call.reusesConnection = mayRepeat
        call.sizeLimit = sizeLimit
        let reply = try await call.send()
        do {
            if reply.isSuccess, reply.body.isEmpty { return [:] }
            return try await computing(size: reply.body.count) { try SOAP.parseResponse(reply.body) }
        } catch is CancellationError {
            throw CancellationError()
        } catch let fault as UPnPFault {
            throw fault.explained(service: endpoint.type, action: action)
        } catch {
            throw Failure(
                .refused, "It answered \(action) with \(reply.isSuccess ? "\(error)" : "HTTP status \(reply.status)").",
                hint: "Check that UPnP or DLNA control is switched on in its settings.")
        }
    }

    /// The service's SCPD.
    package func describe() async throws -> ServiceDescription {
        guard let url = endpoint.scpdURL else {
            throw Failure(.unsupported, "It does not describe \(endpoint.type.name).")
        }
        return try await fetchDocument(at: url) { try ServiceDescription(parsing: $0) }
    }
}

extension DeviceDescription {
    package static func fetch(from location: WebAddress) async throws -> DeviceDescription {
        try await fetchDocument(at: location.description) { try DeviceDescription(parsing: $0, location: location) }
    }
}

private func fetchDocument<Document: Sendable>(at url: String, parse: @escaping @Sendable ([UInt8]) throws -> Document)
    async throws -> Document
{
    let reply = try await HTTPCall("GET", url, timeout: .seconds(5)).send()
    guard reply.isSuccess else { throw Failure(.refused, "\(url) answered with HTTP status \(reply.status).") }
    do {
        return try await computing(size: reply.body.count) { try parse(reply.body) }
    } catch let error as XMLError {
        throw Failure(.refused, "\(url) is \(error).", hint: "Give the address of a UPnP description.")
    }
}

/// The answer to a question that a device may refuse: nil then. Not reaching the device is still an error.
package func unlessRefused<Value>(_ ask: () async throws -> Value) async throws -> Value? {
    do {
        return try await ask()
    } catch let failure as Failure where failure.code != nil || failure.kind == .refused {
        return nil
    }
}

extension SOAPArguments {
    /// Nil if it is missing, or is not a value that the quantity can have.
    package func int(_ name: String, as quantity: Quantity = .count) -> Int? { quantity.read(self[name]) }
    package func bool(_ name: String) -> Bool? { self[name].flatMap { Bool(upnpText: $0.trimmed) } }
}

extension RemoteService {
    /// For what is kept of this service's state.
    func claimRoom() -> Budget.Claim {
        Budget.deviceStates.claim(for: WebAddress(endpoint.controlURL)?.host ?? "")
    }
}
