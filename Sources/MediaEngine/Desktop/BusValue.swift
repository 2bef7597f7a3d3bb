import CGIO

/// The D-Bus values that MPRIS uses.
enum BusValue: Equatable, Sendable {
    case flag(Bool)
    case integer(Int)
    case number(Double)
    case text(String)
    case path(String)
    case texts([String])
    case dictionary([String: BusValue])

    /// Reads a borrowed variant of a simple type.
    init?(_ variant: OpaquePointer?) {
        guard let variant else { return nil }
        switch String(cString: g_variant_get_type_string(variant)) {
        case "b": self = .flag(g_variant_get_boolean(variant) != 0)
        case "x": self = .integer(Int(g_variant_get_int64(variant)))
        case "d": self = .number(g_variant_get_double(variant))
        case "s": self = .text(String(cString: g_variant_get_string(variant, nil)))
        case "o": self = .path(String(cString: g_variant_get_string(variant, nil)))
        default: return nil
        }
    }

    static func members(of tuple: OpaquePointer?) -> [BusValue] {
        (0..<g_variant_n_children(tuple)).compactMap { index in
            let member = g_variant_get_child_value(tuple, index)
            defer { g_variant_unref(member) }
            return BusValue(member)
        }
    }

    /// A floating reference, which the call that it is passed to takes over.
    static func tuple(_ members: [BusValue]) -> OpaquePointer? {
        g_variant_new_tuple(members.map(\.variant), gsize(members.count))
    }

    var signature: String {
        switch self {
        case .flag: "b"
        case .integer: "x"
        case .number: "d"
        case .text: "s"
        case .path: "o"
        case .texts: "as"
        case .dictionary: "a{sv}"
        }
    }

    /// A floating reference.
    var variant: OpaquePointer? {
        switch self {
        case .flag(let flag): g_variant_new_boolean(flag ? 1 : 0)
        case .integer(let integer): g_variant_new_int64(gint64(integer))
        case .number(let number): g_variant_new_double(number)
        case .text(let text): g_variant_new_string(text)
        case .path(let path): g_variant_new_object_path(path)
        case .texts(let texts): Self.array(of: "s", texts.map { g_variant_new_string($0) })
        case .dictionary(let entries):
            Self.array(
                of: "{sv}",
                entries.map { g_variant_new_dict_entry(g_variant_new_string($0), g_variant_new_variant($1.variant)) })
        }
    }

    private static func array(of signature: String, _ members: [OpaquePointer?]) -> OpaquePointer? {
        let type = g_variant_type_new(signature)
        defer { g_variant_type_free(type) }
        return g_variant_new_array(type, members, gsize(members.count))
    }
}
