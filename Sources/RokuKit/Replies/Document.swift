import HearthBase
import HearthNet

extension XMLElement {
    /// Reads a reply, and checks that it is the kind of document that was asked for.
    static func reply(_ body: [UInt8], root: String) throws -> XMLElement {
        let document: XMLElement
        do { document = try XMLElement.parse(body) } catch { throw RokuFailure.malformed(error.description) }
        guard document.name == root else { throw RokuFailure.malformed("it is not a <\(root)> document") }
        return document
    }

    func flag(_ name: String) -> Bool? { text(of: name).flatMap { Bool($0.lowercased()) } }

    func list(_ name: String) -> [String] { (text(of: name) ?? "").split(separator: ",").map { String($0).trimmed } }
}
