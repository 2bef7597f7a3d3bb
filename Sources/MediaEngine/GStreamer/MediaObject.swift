import CGIO
import CGStreamer

/// One reference to a GObject, with its properties and signals. GStreamer's objects lock themselves.
package class MediaObject: @unchecked Sendable {
    /// For C calls that have no wrapper. Valid while this object lives.
    package let raw: UnsafeMutableRawPointer

    /// Takes over the caller's reference, floating or not.
    package required init(taking raw: UnsafeMutableRawPointer) {
        self.raw = g_object_take_ref(raw)
    }

    package convenience init(borrowing raw: UnsafeMutableRawPointer) {
        self.init(taking: g_object_ref(raw))
    }

    deinit { g_object_unref(raw) }

    /// The object as the C type that a call expects.
    package func pointer<CType>() -> UnsafeMutablePointer<CType> { raw.assumingMemoryBound(to: CType.self) }

    /// The GType's name, such as `GstSoupHTTPSrc`.
    package var typeName: String { String(cString: g_type_name_from_instance(pointer())) }

    package func hasProperty(_ name: String) -> Bool { specification(of: name) != nil }

    /// Sets a property from text, as `gst-launch` would: a number, a flag, an enumeration's nickname or caps.
    ///
    /// A string property takes the text exactly, so this is the safe way to pass a URL or a name.
    package func set(_ name: String, _ value: some LosslessStringConvertible) {
        guard specification(of: name)?.pointee.value_type == g_type_from_name("gchararray") else {
            return gst_util_set_object_arg(pointer(), name, value.description)
        }
        withValue(of: name) {
            g_value_set_string($0, value.description)
            g_object_set_property(pointer(), name, $0)
        }
    }

    package func set(_ name: String, object: MediaObject?) {
        withValue(of: name) {
            g_value_set_object($0, object?.raw)
            g_object_set_property(pointer(), name, $0)
        }
    }

    /// Nil if there is no such property, or it does not read as `Value`.
    package func get<Value: LosslessStringConvertible>(_ name: String, as type: Value.Type = Value.self) -> Value? {
        withValue(of: name) {
            g_object_get_property(pointer(), name, $0)
            return MediaValue(raw: $0).text.flatMap(Value.init)
        } ?? nil
    }

    /// Calls `handler` with the signal's arguments, on whichever thread emits it, for as long as the GObject lives.
    ///
    /// The arguments are valid only during the call. Capture the object's owner weakly, or neither is ever freed.
    package func connect(_ signal: String, _ handler: @escaping @Sendable ([MediaValue]) -> Void) {
        typealias Box = CallbackBox<@Sendable ([MediaValue]) -> Void>
        let box = Box.retain(handler)
        let closure = hc_closure_new(box)
        g_closure_add_finalize_notifier(closure, box) { box, _ in releaseCallbackBox(box) }
        g_closure_set_meta_marshal(closure, box) { _, _, count, values, _, box in
            guard let values else { return }
            Box.handler(at: box)?((0..<Int(count)).dropFirst().map { MediaValue(raw: values + $0) })
        }
        g_signal_connect_closure(raw, signal, closure, 0)
    }

    private func specification(of property: String) -> UnsafeMutablePointer<GParamSpec>? {
        hc_find_property(raw, property)
    }

    @discardableResult
    private func withValue<Result>(of property: String, _ body: (UnsafeMutablePointer<GValue>) -> Result) -> Result? {
        guard let specification = specification(of: property) else { return nil }
        var value = GValue()
        g_value_init(&value, specification.pointee.value_type)
        defer { g_value_unset(&value) }
        return body(&value)
    }
}

/// A borrowed GValue: a signal's argument, a property or a tag.
package struct MediaValue {
    package let raw: UnsafePointer<GValue>

    /// A string as it is; any other value as GStreamer writes it, such as `true` or `0.5`.
    package var text: String? {
        guard raw.pointee.g_type == g_type_from_name("gchararray") else {
            return String(taking: gst_value_serialize(raw))
        }
        return g_value_get_string(raw).map { String(cString: $0) }
    }

    /// The object held, wrapped as the class that the signal's documentation names.
    package func object<Object: MediaObject>(as type: Object.Type) -> Object? {
        guard g_type_check_value_holds(raw, g_object_get_type()) != 0 else { return nil }
        return g_value_dup_object(raw).map(Object.init(taking:))
    }
}
