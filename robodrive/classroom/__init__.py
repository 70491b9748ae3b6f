"""A lesson: the course, the mats, the pupils' tablets, and the queue between them."""
