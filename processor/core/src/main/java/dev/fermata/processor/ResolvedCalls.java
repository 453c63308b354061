package dev.fermata.processor;

import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.AwaitAdapter;
import dev.fermata.processor.source.Intrinsic;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;

/**
 * A last check against miscompiling. Temporaries can't always have the exact type of what they hold, so this makes
 * sure that the rewritten members still call every overload that the user's code called.
 */
final class ResolvedCalls {
    private final SourceFile file;
    private final Map<Tree, List<Call>> before = new LinkedHashMap<>();

    private record Call(String signature, int position) {}

    ResolvedCalls(SourceFile file, Collection<TreePath> members) {
        this.file = file;
        for (TreePath member : members) {
            List<Call> calls = new ArrayList<>();
            scan(member.getLeaf(), (tree, signature) -> calls.add(new Call(signature, file.start(tree))));
            before.put(member.getLeaf(), calls);
        }
    }

    /** The calls that the members no longer make, by line, given the members that have been added for each. */
    Map<Integer, String> changed(Map<Tree, List<? extends Tree>> added) {
        Map<Integer, String> missing = new TreeMap<>();
        before.forEach((member, calls) -> {
            Map<String, Integer> now = new HashMap<>();
            Stream.concat(
                            Stream.of(member),
                            added.getOrDefault(member, List.of()).stream().filter(MethodTree.class::isInstance))
                    .forEach(part -> scan(part, (tree, signature) -> now.merge(signature, 1, Integer::sum)));
            for (Call call : calls) {
                if (now.merge(call.signature, -1, Integer::sum) < 0) {
                    missing.put(file.line(Math.max(0, call.position)), call.signature);
                }
            }
        });
        return missing;
    }

    private void scan(Tree member, BiConsumer<Tree, String> receiver) {
        Syntax.walk(member, tree -> {
            switch (tree.getKind()) {
                case METHOD_INVOCATION, NEW_CLASS, MEMBER_REFERENCE -> {
                    if (Intrinsic.of(file, tree) == Intrinsic.NONE
                            && file.element(tree) instanceof ExecutableElement method) {
                        receiver.accept(tree, signature(method));
                    } else if (AwaitAdapter.at(file, tree) instanceof AwaitAdapter adapter) {
                        receiver.accept(tree, signature(adapter.via()));
                    }
                }
                default -> {}
            }
            return true;
        });
    }

    /** By simple names, since local classes are declared anew. */
    private String signature(ExecutableElement method) {
        return method.getParameters().stream()
                .map(parameter -> name(file.types().erasure(parameter.asType())))
                .collect(Collectors.joining(", ", method.getSimpleName() + "(", ")"));
    }

    private static String name(TypeMirror erased) {
        if (erased instanceof ArrayType array) {
            return name(array.getComponentType()) + "[]";
        }
        return erased instanceof DeclaredType type
                ? type.asElement().getSimpleName().toString()
                : erased.getKind().name();
    }
}
