"""Whose each notebook is, and the tables, pages and uploads that its grade goes into.

plan run summary                      one `jbpe grade`, from its options to what it prints
files canvas senders collect work     what was handed in: a `submission` by one of the `students`
naming intake latest                  whose it is, whether it is graded, and whether it counts
lessons_set settings                  what a grade is out of and depends on
folder record earlier                 the output folder, what it remembers, and how that is opened
rows directory groups adjust          CSV, an instructor's own tables, and whom their rows mean
adjustments scores results            the points that people gave, each student's, and the class's
doubts                                what a person has to decide
tables pages report marking           the files that show them
sheet roster lms returns              Canvas's or Moodle's file, the upload, and `feedback.zip`
"""
