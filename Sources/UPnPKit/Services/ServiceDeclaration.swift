/// An action's name and arguments, in wire order.
package struct ActionSignature: Sendable {
    package struct Argument: Sendable {
        package let name: String
        package let variable: StateVariable
    }

    package let name: String
    package let inputs: [Argument]
    package let outputs: [Argument]
}

/// All that an SCPD and a device description say about a service. See ``UPnPService``.
package struct ServiceDeclaration: Sendable {
    /// Who defines a service. The same body is spelled differently in types and in ids.
    package struct Vendor: Sendable {
        package static let upnp = Vendor(typeDomain: "schemas-upnp-org", idDomain: "upnp-org")
        package static let openHome = Vendor(typeDomain: "av-openhome-org", idDomain: "av-openhome-org")
        package static let microsoft = Vendor(typeDomain: "microsoft.com", idDomain: "microsoft.com")

        let typeDomain: String
        let idDomain: String
    }

    /// Such as `AVTransport`.
    package let name: String
    /// Such as `urn:schemas-upnp-org:service:AVTransport:`, for matching a device's service of any version.
    package let typePrefix: String
    /// Such as `urn:upnp-org:serviceId:AVTransport`.
    package let id: String
    package private(set) var variables: [StateVariable]
    package private(set) var actions: [ActionSignature] = []
    private var positions: [String: Int] = [:]

    /// Always version 1: TVs and OpenHome apps overlook devices that offer a later one.
    package var type: String { typePrefix + "1" }

    package init(_ vendor: Vendor, _ name: String, _ service: (some UPnPService).Type, _ variables: [StateVariable]...)
    {
        self.name = name
        self.typePrefix = "urn:\(vendor.typeDomain):service:\(name):"
        self.id = "urn:\(vendor.idDomain):serviceId:\(name)"
        self.variables = variables.flatMap { $0 }
        for action in service.allCases { add(signature: action.rawValue) }
    }

    package func action(named name: String) -> ActionSignature? {
        positions[name].map { actions[$0] }
    }

    private mutating func add(signature: String) {
        // "Name(inputs) -> outputs" falls into the name, the inputs, " -" and the outputs.
        let parts = signature.split(omittingEmptySubsequences: false) { "()>".contains($0) }
        let name = String(parts[0])
        let inputs = parts[1].split(separator: ",").map { argument($0, of: name) }
        let outputs = parts.dropFirst(3).flatMap { $0.split(separator: ",") }.map { argument($0, of: name) }
        positions[name] = actions.count
        actions.append(ActionSignature(name: name, inputs: inputs, outputs: outputs))
    }

    private mutating func argument(_ text: Substring, of action: String) -> ActionSignature.Argument {
        let words = text.split { $0 == ":" || $0.isWhitespace }.map(String.init)
        let name = words[0]
        guard let annotation = words.dropFirst().first else {
            return .init(name: name, variable: variable(named: name) ?? implicit(name, .string, of: action))
        }
        if let type = StateVariable.DataType(rawValue: annotation) {
            return .init(name: name, variable: implicit(name, type, of: action))
        }
        guard let variable = variable(named: annotation) else {
            preconditionFailure("\(self.name).\(action) names the undeclared variable \(annotation)")
        }
        return .init(name: name, variable: variable)
    }

    private func variable(named name: String) -> StateVariable? {
        variables.first { $0.name == name } ?? variables.first { $0.name == "A_ARG_TYPE_" + name }
    }

    /// The variable that exists only to give an argument its type.
    private mutating func implicit(_ name: String, _ type: StateVariable.DataType, of action: String) -> StateVariable {
        let shared = variables.first { $0.name == "A_ARG_TYPE_" + name }
        if let shared, shared.type == type { return shared }
        let variable = StateVariable("A_ARG_TYPE_" + (shared == nil ? name : "\(action)_\(name)"), type)
        variables.append(variable)
        return variable
    }
}
