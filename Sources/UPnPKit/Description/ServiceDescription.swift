import HearthBase
import HearthNet

/// A service's own account of its actions and variables: its SCPD.
package struct ServiceDescription: Equatable, Sendable, Codable {
    package struct Argument: Equatable, Sendable, Codable {
        package let name: String
        /// The state variable that gives it its type.
        package let variable: String?
    }

    package struct Action: Equatable, Sendable, Codable {
        package let name: String
        package let inputs: [Argument]
        package let outputs: [Argument]
    }

    package struct Variable: Equatable, Sendable, Codable {
        package let name: String
        package let type: String
        package let isEvented: Bool
        package let allowedValues: [String]
        package let minimum: Int?
        package let maximum: Int?
    }

    package let actions: [Action]
    package let variables: [Variable]

    package init(parsing bytes: [UInt8]) throws(XMLError) {
        let root = try XMLElement.parse(bytes)
        // Devices that lack the file often answer with a web page.
        guard root.name.equalsIgnoringCase("scpd") else { throw .malformed("no service description") }
        actions = root.child("actionList")?.children("action").compactMap(Self.action) ?? []
        variables = root.child("serviceStateTable")?.children("stateVariable").compactMap(Self.variable) ?? []
    }

    package func action(named name: String) -> Action? { actions.first { $0.name.equalsIgnoringCase(name) } }

    package func variable(named name: String) -> Variable? { variables.first { $0.name.equalsIgnoringCase(name) } }

    private static func action(_ element: XMLElement) -> Action? {
        guard let name = element.text(of: "name") else { return nil }
        var inputs = [Argument]()
        var outputs = [Argument]()
        for child in element.child("argumentList")?.children("argument") ?? [] {
            guard let name = child.text(of: "name") else { continue }
            let argument = Argument(name: name, variable: child.text(of: "relatedStateVariable"))
            if child.text(of: "direction")?.lowercased() == "out" {
                outputs += [argument]
            } else {
                inputs += [argument]
            }
        }
        return Action(name: name, inputs: inputs, outputs: outputs)
    }

    private static func variable(_ element: XMLElement) -> Variable? {
        guard let name = element.text(of: "name") else { return nil }
        let range = element.child("allowedValueRange")
        let events = element[attribute: "sendEvents"] ?? element.text(of: "sendEventsAttribute") ?? "yes"
        return Variable(
            name: name, type: element.text(of: "dataType") ?? "string", isEvented: Bool(upnpText: events) ?? false,
            allowedValues: element.child("allowedValueList")?.children.map(\.text) ?? [],
            minimum: range?.text(of: "minimum").flatMap { Int($0) },
            maximum: range?.text(of: "maximum").flatMap { Int($0) })
    }
}
