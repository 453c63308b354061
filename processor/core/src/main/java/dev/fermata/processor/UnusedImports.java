package dev.fermata.processor;

import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberSelectTree;
import dev.fermata.processor.source.AwaitAdapter;
import dev.fermata.processor.source.SourceFile;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/** Takes out of a readable source the imports of {@code await} and its kin whose every call was rewritten away. */
final class UnusedImports {
    private static final Pattern REWRITTEN =
            Pattern.compile("dev\\.fermata\\.Asyncio\\.(?:async|await|awaitEach|done|emit|end|endFlow|result)"
                    + "|java\\.util\\.concurrent\\.CompletableFuture\\.completed(?:Future|Stage)");

    private static final Pattern AWAIT_COMMENT = Pattern.compile("(?dm)^[ \\t]*// \\d+: .*");

    private UnusedImports() {}

    static String removed(SourceFile file, String readable) {
        // A Unicode escape could spell a call that the search below would miss.
        if (readable.contains("\\u")) {
            return readable;
        }
        String text = readable;
        String code = AWAIT_COMMENT.matcher(readable).replaceAll("");
        for (ImportTree tree : file.unit().getImports()) {
            String name = tree.getQualifiedIdentifier().toString();
            if ((REWRITTEN.matcher(name).matches() || importsAwaitAdapter(file, tree))
                    && !mayCall(code, name.substring(name.lastIndexOf('.') + 1))) {
                text = withoutLine(text, "import static " + name + ";");
            }
        }
        return text;
    }

    private static boolean importsAwaitAdapter(SourceFile file, ImportTree tree) {
        if (tree.isStatic()
                && tree.getQualifiedIdentifier() instanceof MemberSelectTree name
                && file.element(name.getExpression()) instanceof TypeElement owner) {
            List<? extends Element> imported = file.elements().getAllMembers(owner).stream()
                    .filter(member -> member.getSimpleName().contentEquals(name.getIdentifier()))
                    .toList();
            return !imported.isEmpty() && imported.stream().allMatch(AwaitAdapter::marks);
        }
        return false;
    }

    private static boolean mayCall(String text, String method) {
        return Pattern.compile("(?<![.\\w])" + Pattern.quote(method) + "\\s*[(/]")
                .matcher(text)
                .find();
    }

    /** A group of imports that has become empty takes its empty line along. */
    private static String withoutLine(String text, String line) {
        Matcher found = Pattern.compile("(?m)^" + Pattern.quote(line) + "\n").matcher(text);
        if (!found.find()) {
            return text;
        }
        boolean wasAlone = text.startsWith("\n\n", found.start() - 2) && text.startsWith("\n", found.end());
        return text.substring(0, found.start()) + text.substring(found.end() + (wasAlone ? 1 : 0));
    }
}
