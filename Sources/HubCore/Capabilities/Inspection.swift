/// A driver whose devices describe their own services, which `inspect` shows and `call` uses.
///
/// It belongs to the driver and not to a facet, since it also reaches devices that play nothing and are not listed.
package protocol ServiceInspector: Sendable {
    func inspect(_ wanted: String?) async throws -> [InspectedDevice]
    /// - Parameter service: A service's name, its type, or its control URL where a device has two of a kind.
    func call(_ wanted: String?, service: String, action: String, arguments: [ActionArgument]) async throws
        -> [ActionArgument]
}

package struct ActionArgument: Codable, Sendable {
    package let name: String
    package let value: String

    package init(name: String, value: String) {
        self.name = name
        self.value = value
    }
}

package struct InspectedDevice: Codable, Sendable {
    package let name: String
    package let type: String
    package let udn: String
    package let location: String
    package var services: [InspectedService] = []

    package init(name: String, type: String, udn: String, location: String) {
        self.name = name
        self.type = type
        self.udn = udn
        self.location = location
    }
}

package struct InspectedService: Codable, Sendable {
    package struct Argument: Codable, Sendable {
        package let name: String
        /// The variable that gives it its type.
        package let variable: String?

        package init(name: String, variable: String?) {
            self.name = name
            self.variable = variable
        }
    }

    package struct Action: Codable, Sendable {
        package let name: String
        package let inputs: [Argument]
        package let outputs: [Argument]

        package init(name: String, inputs: [Argument], outputs: [Argument]) {
            self.name = name
            self.inputs = inputs
            self.outputs = outputs
        }
    }

    package struct Variable: Codable, Sendable {
        package let name: String
        package let type: String
        package var isEvented = false
        package var allowedValues: [String] = []
        package var minimum: Int?
        package var maximum: Int?

        package init(name: String, type: String) {
            self.name = name
            self.type = type
        }
    }

    package struct Description: Codable, Sendable {
        package let actions: [Action]
        package let variables: [Variable]

        package init(actions: [Action], variables: [Variable]) {
            self.actions = actions
            self.variables = variables
        }
    }

    package let name: String
    package let type: String
    package let controlURL: String
    package let eventURL: String?
    /// Nil if the device would not give it; `problem` then says why.
    package var description: Description?
    package var problem: String?

    package init(name: String, type: String, controlURL: String, eventURL: String?) {
        self.name = name
        self.type = type
        self.controlURL = controlURL
        self.eventURL = eventURL
    }
}
