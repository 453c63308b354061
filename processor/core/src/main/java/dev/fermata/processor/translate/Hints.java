package dev.fermata.processor.translate;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParameterizedTypeTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import dev.fermata.processor.source.Syntax;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names for temporaries, after what they hold. */
final class Hints {
    private static final Pattern GETTER = Pattern.compile("get(\\p{Lu}.*)");
    private static final Pattern LEADING_CAPITALS = Pattern.compile("^\\p{Lu}+(?=\\p{Lu}\\p{Ll}|\\P{Ll}|$)|^\\p{Lu}");

    private Hints() {}

    /** A name for the expression's value; its role, if it suggests none. */
    static String forValue(ExpressionTree expression, String role) {
        ExpressionTree tree = Syntax.skipParentheses(expression);
        if (tree instanceof MethodInvocationTree call) {
            String method = Syntax.lastName(call.getMethodSelect());
            Matcher getter = GETTER.matcher(method);
            return getter.matches() ? decapitalised(getter.group(1)) : method + "Result";
        } else if (tree instanceof NewClassTree creation) {
            return forType(creation.getIdentifier(), role);
        } else if (tree instanceof TypeCastTree cast) {
            return forValue(cast.getExpression(), role);
        }
        String name = Syntax.lastName(tree);
        return name.isEmpty() ? role : decapitalised(name) + "Value";
    }

    /** A name for something that belongs to the expression's value, such as its iterator. */
    static String forPart(ExpressionTree whole, String part) {
        String name = Syntax.lastName(Syntax.skipParentheses(whole));
        return name.isEmpty() ? part : decapitalised(name) + capitalised(part);
    }

    static String forType(Tree type, String role) {
        String name = Syntax.lastName(type instanceof ParameterizedTypeTree generic ? generic.getType() : type);
        return name.isEmpty() ? role : decapitalised(name);
    }

    static String capitalised(String name) {
        int second = name.offsetByCodePoints(0, 1);
        return name.substring(0, second).toUpperCase(Locale.ROOT) + name.substring(second);
    }

    private static String decapitalised(String name) {
        return LEADING_CAPITALS
                .matcher(name)
                .replaceFirst(match -> match.group().toLowerCase(Locale.ROOT));
    }
}
