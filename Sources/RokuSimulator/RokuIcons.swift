import HearthBase
import RokuKit

/// Lettered tiles in the three formats that devices send.
enum RokuIcons {
    static func icon(of app: RokuApp) -> ECPReply? {
        guard let (format, base64) = tiles[app.isInput ? "input" : app.id],
            let image = [UInt8](base64: base64)
        else { return nil }
        return ECPReply(contentType: "image/" + format, body: image)
    }

    private static let tiles = [
        "12": (
            "png",
            """
            iVBORw0KGgoAAAANSUhEUgAAAGAAAABIAgMAAAB0CRjwAAAADFBMVEX////as7WeNz+WKDBNrtm/AAAAgElEQVR42u3UvQ2AIBRFYfCn
            t3AfGcFRHUH3sbDX5NneGzkTCO0XICe8kCPVV5caNPjA0acUubYj6KjY6Q6CaSO4AIaT4AEYb4AcBMsOHYVg3QAsRGE+ASxEwUIULMRA
            Q+zNC4GGGGiIgYYYaIjBSKAhDgvNbiFYCSaagPYB/AFebG0eYOJHTpoAAAAASUVORK5CYII=
            """
        ),
        "13": (
            "jpeg",
            """
            /9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAgGBgcGBQgHBwcJCQgKDBQNDAsLDBkSEw8UHRofHh0aHBwgJC4nICIsIxwcKDcpLDAxNDQ0
            Hyc5PTgyPC4zNDL/2wBDAQkJCQwLDBgNDRgyIRwhMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIy
            MjL/wAARCAAkADADASIAAhEBAxEB/8QAFwABAQEBAAAAAAAAAAAAAAAAAAYEA//EACgQAAEDAwMDAwUAAAAAAAAAAAEAAgQDBRESEyEU
            FTEGB2EiJDOh8f/EABYBAQEBAAAAAAAAAAAAAAAAAAADBv/EABoRAQEAAgMAAAAAAAAAAAAAAAABAhEDE1H/2gAMAwEAAhEDEQA/AJJE
            RaJmhFT220WVvo918ugnvd1/SNpxarGDG2H5Opp+f0uF1s0AWChfLTVkmI+QYtSlJDddOoG6hy3ggj4Cn2TelOu62n0RFRMREQW9tlx4
            fta+pJgUZrDetIp1XuaAdkc/SQf6p+6+oK1yhUIFOLHhQKDi9keODguPlziSSTjjysfc5naO1b32W/1G1pH5NOnOcZ8cYzhZFLHjktt9
            Uy5LZJPBERVTEREBERAREQf/2Q==
            """
        ),
        "837": (
            "webp",
            """
            UklGRgoBAABXRUJQVlA4IP4AAADwBwCdASpgAEgAPtFkrFAoJaQip5toAQAaCWUA1PgAyl9gNsBdl9PoCvFF8f6YbrheUMfHzf6XKICY
            z+Db5JLvr0cpTK3X7cAA/uC5f9fPsleL/+q/EHj6vdQ1bTKElHMn/PL9Canw4pVIv9ffzBacYLl1TnZQWe66PA7szKZOd9vgXJBU0dPp
            lZv1HR2HogGtYI+6UDcS8Id4HUomlhnuhXdan5MJUDgon4uCwRaFcOH8uhCX0N42o2Hgol7K5qqutagR8iFfaUw1cN36Ho5pZTTHsgv7
            MjXEQ3zdnVt3ic0y2FiDYX+oFM+0kAwk85gBULwtAq+9ha8AAAAAAA==
            """
        ),
        "22297": (
            "png",
            """
            iVBORw0KGgoAAAANSUhEUgAAAGAAAABIAgMAAAB0CRjwAAAADFBMVEX////+/v6JtqEec0vYU6cqAAAA5UlEQVR42u2UMRIBQRBF/6jZ
            oUoqIthE7grjOCJH4AgOICTYItgb2CMoCaGATBUpO6ZlO6N8gRSd/Xo13fV/d40S8KrhD34ZlMuYSFV+gmFQKpzPtQFzZa127awsKqUD
            yOd2W9jXGV6J7HuVjFopoHUhM0QB+vSRQQHMLDSufPjkzl8oX8Qgct4/r/kMu8l5iAckq6DidC06FMgRigOZYcSBtykHsm+ydAG03JsQ
            NTNY5oB2xOAlFXF1MiNa0nMr7QCnCUhKwPF9jDHtsnTHJuORHAAjzHnbYkAXJbeF0Gv/fxnfBR42Wi5rKaJXVAAAAABJRU5ErkJggg==
            """
        ),
        "606242": (
            "png",
            """
            iVBORw0KGgoAAAANSUhEUgAAAGAAAABIAgMAAAB0CRjwAAAADFBMVEX////p2MGydimqaRRXK1frAAAAxklEQVR42u2UsQ0CMQwAnRCC
            4FsKOii+ZwVGYAQKBmADVmETMsLTMwAF5UsvBImpPrGFPQFJFetkX+xEMQjyslBBBT8gTgDgtlEyToe8xXF9LGI01zHkoPc55KWeU+VU
            lxZER4KsQJMfdfTxtYhyqcdc6ZwqKMCwLwF1vF2SMwavTPe+UgCZIGvQwBZRatBB08ulloPiOKLiSHAuDjbd3VoBXaOA3qJ8tS4Feewe
            gny11M5BN1MAsfPnQ+0sI5UBm/on/h34AhBZItTbREm4AAAAAElFTkSuQmCC
            """
        ),
        "782875": (
            "png",
            """
            iVBORw0KGgoAAAANSUhEUgAAAGAAAABIAgMAAAB0CRjwAAAADFBMVEX////SyuRzWKlkRqBUaTd0AAAAoUlEQVR42u3UMQ7DIBBE0U8E
            PYXvE3IDH9VHWO7jgt4rbVo7GaT0Me3TjMSyIgX6PLjhhk/oD4BX/k7EtMogbAYqUQ3IKjHgUFAHuKrKA6iqymFXkH1yjwKMVVUdsKlE
            CqApaNAVEIbJITaLJGElin7BLfR71OFZwoIvump3XZUZVULx06guVT50VQprGp5dw3XlztD6BNbyy7an+0/8O3gDO0kuVPtDFJQAAAAA
            SUVORK5CYII=
            """
        ),
        "input": (
            "png",
            """
            iVBORw0KGgoAAAANSUhEUgAAAGAAAABIAgMAAAB0CRjwAAAADFBMVEX////c3uBmbXhGTlxzPCu3AAAAz0lEQVR42u3UQW7DIBCF4X9a
            pC6Sqix8n3AEH6m9TxccwQfygi6iRrKd10WKktrDCWpWoE8DzDDChD+e2GGHP/BlZmbh4x04HxsRY7eFPgPEB3iTkOZYgNI6PPdb6EaA
            dFvodyDp8iIp3dZWm9oEy+GCnq/brWwCzDncBHIBmIJ33dMALiSYfRgYowcx11KtAUrvQiEnD8LI4D5tAEv3ZO+T5fAdFi/C5lqRNagm
            voHJB05zA9IQfeg/G0BuQCzJh642zypzzq/XNewfwL+BH1oXTeN3VwoUAAAAAElFTkSuQmCC
            """
        ),
    ]
}
