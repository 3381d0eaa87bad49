public struct Vec2
{
    public float X, Y;

    public Vec2(float x, float y) { X = x; Y = y; }
}

public struct Vec3
{
    public float X, Y, Z;

    public Vec3(float x, float y, float z) { X = x; Y = y; Z = z; }
}

public struct Vec4
{
    public float X, Y, Z, W;

    public Vec4(float x, float y, float z, float w) { X = x; Y = y; Z = z; W = w; }
}

/// <summary>A JSON value, such as a whole level. Each As method gives null if it has another type.</summary>
public sealed class Json
{
    const int MaxDepth = 512;

    static readonly Json Missing = new Json();

    string text;
    /// <summary>A number, true, false or null, as it is written.</summary>
    string word;
    List<Json> items;
    Dictionary<string, Json> members;

    Json() { }

    /// <summary>Throws FormatException if it is not valid JSON.</summary>
    public static Json Parse(string json)
    {
        var parser = new Parser { Source = json };
        Json value = parser.TakeValue(0);
        parser.ExpectEnd();
        return value;
    }

    /// <summary>An object's value for a key. If there is none, it is one that does not exist.</summary>
    public Json this[string key]
    {
        get
        {
            Json value;
            return members != null && members.TryGetValue(key, out value) ? value : Missing;
        }
    }

    public bool Exists { get { return this != Missing; } }

    public bool IsNull { get { return word == "null"; } }

    public bool IsObject { get { return members != null; } }

    /// <summary>None, unless it is an array.</summary>
    public IList<Json> Items { get { return items ?? new List<Json>(); } }

    /// <summary>None, unless it is an object.</summary>
    public IEnumerable<string> Keys { get { return (members ?? new Dictionary<string, Json>()).Keys; } }

    public string AsText() { return text; }

    public bool? AsBool() { return word == "true" ? true : word == "false" ? (bool?)false : null; }

    public long? AsLong()
    {
        long number;
        var style = global::System.Globalization.NumberStyles.AllowLeadingSign;
        var culture = global::System.Globalization.CultureInfo.InvariantCulture;
        return long.TryParse(word, style, culture, out number) ? (long?)number : null;
    }

    public float? AsFloat()
    {
        double number;
        var style = global::System.Globalization.NumberStyles.Float;
        var culture = global::System.Globalization.CultureInfo.InvariantCulture;
        if (!double.TryParse(word, style, culture, out number)) return null;
        float narrowed = (float)number;
        return float.IsInfinity(narrowed) ? null : (float?)narrowed;
    }

    public Vec2? AsVec2()
    {
        List<float> axes = AsFloats(2);
        return axes == null ? null : (Vec2?)new Vec2(axes[0], axes[1]);
    }

    public Vec3? AsVec3()
    {
        List<float> axes = AsFloats(3);
        return axes == null ? null : (Vec3?)new Vec3(axes[0], axes[1], axes[2]);
    }

    public Vec4? AsVec4()
    {
        List<float> axes = AsFloats(4);
        return axes == null ? null : (Vec4?)new Vec4(axes[0], axes[1], axes[2], axes[3]);
    }

    List<float> AsFloats(int count)
    {
        if (items == null || items.Count != count || items.Exists(item => item.AsFloat() == null)) return null;
        return AsList(item => item.AsFloat().Value);
    }

    public List<T> AsList<T>(global::System.Converter<Json, T> readItem)
    {
        return items == null ? null : items.ConvertAll(readItem);
    }

    /// <summary>The name in "Sun" or in { "Point": { "range": 10 } }.</summary>
    public string AsVariant(out Json fields)
    {
        foreach (string key in Keys)
        {
            fields = this[key];
            return key;
        }
        fields = Missing;
        return text;
    }

    sealed class Parser
    {
        public string Source;
        int at;

        public Json TakeValue(int depth)
        {
            if (depth > MaxDepth) throw Fault("less nesting");
            var value = new Json();
            if (Takes("{"))
            {
                value.members = new Dictionary<string, Json>();
                if (Takes("}")) return value;
                do
                {
                    Expect("\"");
                    string key = TakeRestOfString();
                    Expect(":");
                    value.members[key] = TakeValue(depth + 1);
                }
                while (Takes(","));
                Expect("}");
            }
            else if (Takes("["))
            {
                value.items = new List<Json>();
                if (Takes("]")) return value;
                do value.items.Add(TakeValue(depth + 1));
                while (Takes(","));
                Expect("]");
            }
            else if (Takes("\"")) value.text = TakeRestOfString();
            else value.word = Takes("true") ? "true" : Takes("false") ? "false" : Takes("null") ? "null" : TakeNumber();
            return value;
        }

        public void ExpectEnd()
        {
            SkipSpace();
            if (at < Source.Length) throw Fault("the end");
        }

        global::System.FormatException Fault(string expected)
        {
            return new global::System.FormatException("JSON: expected " + expected + " at character " + (at + 1));
        }

        void SkipSpace()
        {
            while (TakesOneOf(" \n\r\t")) { }
        }

        bool TakesOneOf(string letters)
        {
            if (at >= Source.Length || letters.IndexOf(Source[at]) < 0) return false;
            at++;
            return true;
        }

        bool Takes(string token)
        {
            SkipSpace();
            if (string.CompareOrdinal(Source, at, token, 0, token.Length) != 0) return false;
            at += token.Length;
            return true;
        }

        void Expect(string token)
        {
            if (!Takes(token)) throw Fault(token);
        }

        void ExpectDigits(string expected)
        {
            int start = at;
            while (TakesOneOf("0123456789")) { }
            if (at == start) throw Fault(expected);
        }

        string TakeNumber()
        {
            int start = at;
            TakesOneOf("-");
            ExpectDigits("a value");
            if (TakesOneOf(".")) ExpectDigits("a digit");
            if (TakesOneOf("eE"))
            {
                TakesOneOf("+-");
                ExpectDigits("a digit");
            }
            return Source.Substring(start, at - start);
        }

        string TakeRestOfString()
        {
            var letters = new global::System.Text.StringBuilder();
            while (!TakesOneOf("\""))
            {
                if (at >= Source.Length || Source[at] < ' ') throw Fault("the end of a string");
                letters.Append(TakesOneOf("\\") ? TakeEscape() : Source[at++]);
            }
            return letters.ToString();
        }

        char TakeEscape()
        {
            const string Escapes = "\"\\/bfnrt", Meanings = "\"\\/\b\f\n\r\t";
            if (TakesOneOf(Escapes)) return Meanings[Escapes.IndexOf(Source[at - 1])];
            if (!TakesOneOf("u")) throw Fault("an escape");
            for (int place = 0; place < 4; place++)
            {
                if (!TakesOneOf("0123456789abcdefABCDEF")) throw Fault("a hexadecimal digit");
            }
            return (char)global::System.Convert.ToInt32(Source.Substring(at - 4, 4), 16);
        }
    }
}
