import HearthBase
import HearthNet

/// The body of a GENA event.
package enum PropertySet {
    /// The variables that changed, with those inside a `LastChange` in its place. A body or a `LastChange` that
    /// cannot be read reports no change.
    package static func changes(in body: [UInt8]) -> [String: String] {
        // Devices do send broken events, and polling makes up for them.
        guard let properties = try? XMLElement.parse(body) else { return [:] }
        var changes: [String: String] = [:]
        for variable in properties.children.flatMap(\.children) {
            if variable.name.equalsIgnoringCase("LastChange") {
                changes.merge(Self.changes(inLastChange: variable.value)) { _, new in new }
            } else {
                changes[variable.name] = variable.value
            }
        }
        return changes
    }

    /// The variables of instance 0 and the master channel, by local name.
    package static func changes(inLastChange text: String) -> [String: String] {
        // As with a broken body, polling makes up for it.
        guard let event = try? XMLElement.parse(text) else { return [:] }
        var changes: [String: String] = [:]
        for instance in event.children("InstanceID") where (Int(instance[attribute: "val"] ?? "") ?? 0) == 0 {
            collect(instance.children, into: &changes)
        }
        return changes
    }

    /// A variable whose tag was left open has swallowed those after it, so children count too.
    private static func collect(_ variables: [XMLElement], into changes: inout [String: String]) {
        for variable in variables {
            if variable[attribute: "channel"]?.equalsIgnoringCase("Master") ?? true {
                changes[variable.name] = variable[attribute: "val"] ?? variable.value
            }
            if variable[attribute: "val"] != nil { collect(variable.children, into: &changes) }
        }
    }
}
