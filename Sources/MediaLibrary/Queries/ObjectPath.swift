/// An id as those who browse the library see it.
///
/// Browsing gives each object one parent, and TVs go back by it. So an object that is listed outside its home, such as a
/// track in an album, has the id of that container before its own: `c1f.f2a`.
package struct ObjectPath: Sendable {
    package let object: ObjectID
    /// The id of the container that it was reached through; nil in its home.
    package let container: String?

    package init(_ object: ObjectID, in container: String? = nil) {
        self.object = object
        self.container = container
    }

    package init?(_ text: String) {
        let parts = text.split(separator: ".", maxSplits: 64, omittingEmptySubsequences: false).map(String.init)
        guard let object = parts.last.flatMap(ObjectID.init), parts.allSatisfy({ ObjectID($0)?.description == $0 })
        else {
            return nil
        }
        self.init(object, in: parts.count > 1 ? parts.dropLast().joined(separator: ".") : nil)
    }

    package var text: String { container.map { "\($0).\(object)" } ?? object.description }
}
