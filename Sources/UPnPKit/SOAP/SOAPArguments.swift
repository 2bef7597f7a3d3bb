import HearthBase
import HearthNet

/// The arguments of an action or its reply. They keep their order, which some devices depend on.
package struct SOAPArguments: Equatable, Sendable, ExpressibleByDictionaryLiteral {
    package struct Argument: Equatable, Sendable {
        package let name: String
        package let value: String
    }

    package private(set) var all: [Argument]

    package init(_ pairs: [(String, String)] = []) { all = pairs.map { Argument(name: $0, value: $1) } }

    package init(dictionaryLiteral pairs: (String, String)...) { self.init(pairs) }

    /// Each child's value, unescaped exactly once.
    init(childrenOf element: XMLElement) { self.init(element.children.map { ($0.name, $0.value) }) }

    package mutating func append(_ name: String, _ value: String) { all.append(Argument(name: name, value: value)) }

    /// Looks a name up in any case.
    package subscript(name: String) -> String? { all.first { $0.name.equalsIgnoringCase(name) }?.value }
}
