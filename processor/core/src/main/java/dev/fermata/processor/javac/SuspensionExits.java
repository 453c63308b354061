package dev.fermata.processor.javac;

import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCIf;
import com.sun.tools.javac.tree.JCTree.JCMethodInvocation;
import com.sun.tools.javac.tree.JCTree.JCTry;
import com.sun.tools.javac.tree.TreeInfo;
import com.sun.tools.javac.tree.TreeScanner;
import com.sun.tools.javac.util.List;
import dev.fermata.processor.ir.MachineMethod;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the copies of {@code finally} blocks that javac puts at each suspension. They never run any of the user's code, and
 * their lines would split that of the await in two, with a breakpoint on each half.
 */
final class SuspensionExits {
    /** The stretch from the statement behind a suspension to the nearest {@code finally} block around it. */
    private record Rest(int from, int to) {}

    private final Map<Integer, Rest> byTest = new HashMap<>();
    private @Nullable Rest passing;

    void addAllIn(JCTree member) {
        member.accept(new TreeScanner() {
            private int finalizer = -1;

            @Override
            public void visitTry(JCTry tree) {
                int outer = finalizer;
                finalizer = tree.finalizer == null ? outer : tree.finalizer.pos;
                scan(tree.resources);
                scan(tree.body);
                scan(tree.catchers);
                finalizer = outer;
                scan(tree.finalizer);
            }

            @Override
            public void scan(@Nullable List<? extends JCTree> trees) {
                for (List<? extends JCTree> rest = trees; rest != null && rest.nonEmpty(); rest = rest.tail) {
                    if (finalizer >= 0
                            && rest.tail.nonEmpty()
                            && rest.head instanceof JCIf choice
                            && TreeInfo.skipParens(choice.cond) instanceof JCMethodInvocation test
                            && MachineMethod.SUSPENDS_AT.toString().equals(String.valueOf(TreeInfo.name(test.meth)))) {
                        byTest.put(test.pos, new Rest(TreeInfo.getStartPos(rest.tail.head), finalizer));
                    }
                    scan(rest.head);
                }
            }
        });
    }

    /** Whether the position is in such a copy. javac asks for positions in the order in which it writes their code. */
    boolean isInCopy(int position) {
        if (passing != null && passing.from <= position && position < passing.to) {
            passing = null;
        }
        passing = byTest.getOrDefault(position, passing);
        return passing != null && position >= passing.to;
    }
}
