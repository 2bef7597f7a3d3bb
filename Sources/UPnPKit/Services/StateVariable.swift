import HearthBase

/// A typed piece of a service's state. Every argument takes its type from one.
package struct StateVariable: Equatable, Sendable {
    package enum DataType: String, Sendable {
        case string, boolean, ui2, ui4, i4
        case base64 = "bin.base64"

        /// The numbers that the type holds, or nil if it is not a number.
        var bounds: ClosedRange<Int>? {
            switch self {
            case .ui2: 0...Int(UInt16.max)
            case .ui4: 0...Int(UInt32.max)
            case .i4: Int(Int32.min)...Int(Int32.max)
            case .string, .boolean, .base64: nil
            }
        }
    }

    package let name: String
    package let type: DataType
    package let allowedValues: [String]
    /// The error for a value that is not among those allowed.
    package let refusalCode: Int
    package let range: ClosedRange<Int>?
    package private(set) var isEvented = false

    package init(
        _ name: String, _ type: DataType = .string, oneOf: [String] = [], else refusalCode: Int = 600,
        in range: ClosedRange<Int>? = nil
    ) {
        self.name = name
        self.type = type
        self.allowedValues = oneOf
        self.refusalCode = refusalCode
        self.range = range
    }

    /// The same variable, sent to subscribers when it changes.
    package var evented: StateVariable {
        var copy = self
        copy.isEvented = true
        return copy
    }
}

extension [StateVariable] {
    /// Variables of one type, from their names separated by spaces.
    package static func of(_ type: StateVariable.DataType, _ names: String) -> Self {
        names.split(whereSeparator: \.isWhitespace).map { StateVariable(String($0), type) }
    }

    package var evented: Self { map(\.evented) }
}
