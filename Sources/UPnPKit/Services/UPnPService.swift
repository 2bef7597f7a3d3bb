/// A UPnP service, declared once. Its SCPD, a device's dispatch and a client's calls all derive from it.
///
/// Each case is an action, so a device's `switch` cannot leave one out. The raw value is the action's signature,
/// with the arguments in wire order:
///
///     case getVolume = "GetVolume(InstanceID: ui4, Channel) -> CurrentVolume: Volume"
///
/// After a colon comes the argument's state variable, or just a data type. A bare name stands for the variable
/// of that name (with or without `A_ARG_TYPE_`), and is a string if there is none.
package protocol UPnPService: RawRepresentable<String>, CaseIterable, Hashable, Sendable {
    static var declaration: ServiceDeclaration { get }
}

extension UPnPService {
    /// The action's name on the wire.
    package var name: String { String(rawValue.prefix { $0 != "(" }) }

    /// The action's arguments, with their types.
    package var signature: ActionSignature {
        guard let signature = Self.declaration.action(named: name) else {
            preconditionFailure("\(Self.self) was declared with another service's actions")
        }
        return signature
    }

    /// Names the values of a call, which are given in wire order.
    package func arguments(_ values: [any UPnPValue]) -> [(name: String, value: String)] {
        let inputs = signature.inputs
        precondition(values.count == inputs.count, "wrong number of values for \(rawValue)")
        return zip(inputs, values).map { ($0.name, $1.upnpText) }
    }
}

/// A value that can be an argument or a state variable.
package protocol UPnPValue: Equatable, Sendable {
    var upnpText: String { get }
}

extension String: UPnPValue {
    package var upnpText: String { self }
}

extension Bool: UPnPValue {
    package var upnpText: String { self ? "1" : "0" }

    /// Reads any of the six spellings that UPnP allows.
    package init?(upnpText: String) {
        switch upnpText.lowercased() {
        case "1", "true", "yes": self = true
        case "0", "false", "no": self = false
        default: return nil
        }
    }
}

extension Int: UPnPValue {
    package var upnpText: String { String(self) }
}

extension UInt32: UPnPValue {
    package var upnpText: String { String(self) }
}
